#pragma once

#include <span>
#include <vector>

#include "store/db/database.hpp"
#include "store/seen/fingerprint.hpp"

// The settled part of the seen-set: entries sorted by fingerprint, packed a disk page to a row. Each row's
// key is the highest fingerprint that belongs in it, and no row spans two partitions.
namespace weft {

struct SeenEntry {
  Fingerprint key;
  uint64_t value = 0;
};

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

// Both sorted. Of two entries with one key, that of `newer` is kept.
void unite(std::span<const SeenEntry> newer, std::span<const SeenEntry> older, std::vector<SeenEntry>& both);

// Entries as a row holds them, which need not be aligned.
inline size_t count(std::string_view row) { return row.size() / sizeof(SeenEntry); }
SeenEntry entry_at(std::string_view row, size_t index);
std::string_view to_row(std::span<const SeenEntry> entries);

}  // namespace seen_pages
}  // namespace weft
