#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "store/db/database.hpp"
#include "store/seen/fingerprint.hpp"

// The settled part of the seen-set: the entries that have been merged out of the journal. They are sorted by
// fingerprint, in rows that each fill one disk page. A row's key is the highest fingerprint that belongs in
// it, and no row spans two partitions.
namespace weft {

// A row is an array of these, which is copied to and from the database whole. So the layout is part of the
// format and can't grow: a new fact about a URL needs an entry under a key of its own.
struct SeenEntry {
  Fingerprint key;
  uint64_t value = 0;
};
static_assert(sizeof(SeenEntry) == 24 && offsetof(SeenEntry, key.high) == 0 &&
              offsetof(SeenEntry, key.low) == 8 && offsetof(SeenEntry, value) == 16);

inline constexpr size_t seen_partitions = 256;
inline size_t partition_of(const Fingerprint& key) { return key.high >> 56; }

namespace seen_pages {

// `table` is Table::seen or Table::young.
std::optional<uint64_t> find(const Transaction& txn, Table table, const Fingerprint& key);

// Inserts or replaces `sorted` entries of one partition. Returns how many were new.
size_t merge(Transaction& txn, Table table, std::span<const SeenEntry> sorted);

// Removes a partition's entries, and returns them in order.
std::vector<SeenEntry> take(Transaction& txn, Table table, size_t partition);

// Visits a partition's rows in order.
void for_each_row(const Transaction& txn, Table table, size_t partition,
                  const std::function<void(Row)>& visit);

// Merges two sorted lists into `both`. If they share a key, the entry from `newer` is kept.
void unite(std::span<const SeenEntry> newer, std::span<const SeenEntry> older, std::vector<SeenEntry>& both);

// A row's bytes may not be aligned, so entries are copied out of it.
inline size_t count(std::string_view row) { return row.size() / sizeof(SeenEntry); }
SeenEntry entry_at(std::string_view row, size_t index);
std::string_view to_row(std::span<const SeenEntry> entries);

}  // namespace seen_pages
}  // namespace weft
