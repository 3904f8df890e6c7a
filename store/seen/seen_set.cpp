#include "store/seen/seen_set.hpp"

#include <cmath>
#include <numeric>

#include "core/wire.hpp"

namespace weft {
namespace {

constexpr size_t entries_per_journal_row = 169;
// A turn merges each partition once. It lasts for a quarter as many new entries as the set holds, within
// these bounds.
constexpr uint64_t least_entries_per_turn = 1 << 20;
constexpr uint64_t most_entries_per_turn = 6 << 20;
// One huge host fills one partition, which is then merged out of turn.
constexpr size_t most_pending_per_partition = 1 << 17;
constexpr Duration filter_time_per_save = std::chrono::milliseconds(30);

std::optional<uint64_t> find_in_both_levels(const Transaction& txn, const Fingerprint& key) {
  const auto young = seen_pages::find(txn, Table::young, key);
  return young ? young : seen_pages::find(txn, Table::seen, key);
}

// Whether a partition's young level should now be merged into its old level. Every turn adds `fresh` entries
// and rewrites the young level. When that level reaches sqrt(2 * old * fresh) entries, those rewrites have
// cost as much as one rewrite of the old level, which is the cheapest time to merge. Each partition scales
// the threshold by a factor of its own, so that they don't all merge in the same turn.
bool is_time_to_age(size_t partition, uint64_t fresh, uint64_t young, uint64_t old) {
  const double patience =
      0.6 + 0.8 * static_cast<double>(partition * 157 % seen_partitions) / seen_partitions;
  return fresh > 0 &&
         static_cast<double>(young + fresh) >= patience * std::sqrt(2.0 * static_cast<double>(old * fresh));
}

}  // namespace

SeenSet::SeenSet(const Transaction& txn) : progress_(SeenProgress::load(txn)) {
  first_row_ = *std::min_element(progress_.merged_before.begin(), progress_.merged_before.end());
  next_row_ = *std::max_element(progress_.merged_before.begin(), progress_.merged_before.end());
  replay(txn);
  for (size_t i = 0; i < seen_partitions; ++i) {
    if (progress_.old[i] + progress_.young[i] == 0) partitions_[i].filters.emplace();
  }
}

void SeenSet::replay(const Transaction& txn) {
  txn.read_ahead(Table::journal);
  txn.scan(Table::journal, {}, [&](Row row) {
    const uint64_t number = wire::Reader(row.key).key_part();
    next_row_ = std::max(next_row_, number + 1);
    batch_.clear();
    for (size_t i = 0; i < seen_pages::count(row.value); ++i) {
      const SeenEntry entry = seen_pages::entry_at(row.value, i);
      if (number < progress_.merged_before[partition_of(entry.key)]) continue;
      partitions_[partition_of(entry.key)].pending.prefetch(entry.key);
      batch_.push_back(entry);
    }
    for (const SeenEntry& entry : batch_) {
      partitions_[partition_of(entry.key)].pending.claim(entry.key) = {entry, batch_number_, 0};
    }
    return true;
  });
  batch_.clear();
  ++batch_number_;
}

void SeenSet::prefetch(const Fingerprint& key) const {
  const Partition& partition = partitions_[partition_of(key)];
  partition.pending.prefetch(key);
  if (partition.filters) partition.filters->settled.prefetch(key);
}

std::optional<uint64_t> SeenSet::find(const Transaction& txn, const Fingerprint& key) const {
  const Partition& partition = partitions_[partition_of(key)];
  if (const auto* slot = partition.pending.find(key)) return slot->entry.value;
  if (!may_have_settled(key)) return std::nullopt;
  if (const auto* slot = borrowed_.find(key)) return slot->entry.value;
  return find_settled(txn, key);
}

bool SeenSet::may_have_settled(const Fingerprint& key) const {
  const std::optional<Filters>& filters = partitions_[partition_of(key)].filters;
  return !filters || filters->settled.may_contain(key);
}

std::optional<uint64_t> SeenSet::find_settled(const Transaction& txn, const Fingerprint& key) const {
  const std::optional<Filters>& filters = partitions_[partition_of(key)].filters;
  if (filters && !filters->young.may_contain(key)) return seen_pages::find(txn, Table::seen, key);
  return find_in_both_levels(txn, key);
}

void SeenSet::borrow(const SettledEntries& settled) {
  borrowed_.clear();
  for (const SeenEntry& entry : settled.entries) {
    if (partitions_[partition_of(entry.key)].merged_in_save <= settled.saves)
      borrowed_.claim(entry.key) = {entry, 1};
  }
}

void SeenSet::put(const Fingerprint& key, uint64_t value) {
  PendingTable::Slot& slot = partitions_[partition_of(key)].pending.claim(key);
  if (slot.batch == batch_number_) {
    slot.entry.value = batch_[slot.index].value = value;
  } else {
    slot = {{key, value}, batch_number_, static_cast<uint32_t>(batch_.size())};
    batch_.push_back(slot.entry);
  }
}

void SeenSet::save(Transaction& txn) {
  ++saves_;
  borrowed_.clear();
  const uint64_t settled = std::reduce(progress_.old.begin(), progress_.old.end()) +
                           std::reduce(progress_.young.begin(), progress_.young.end());
  const uint64_t per_turn = std::clamp(settled / 4, least_entries_per_turn, most_entries_per_turn);
  merges_owed_ += static_cast<double>(std::min(batch_.size(), per_turn) * seen_partitions) / per_turn;
  write_journal(txn);

  const SeenProgress before = progress_;
  while (merges_owed_ >= 1) {
    merge(txn, progress_.next_to_merge++ % seen_partitions);
    merges_owed_ -= 1;
  }
  for (size_t i = 0; i < seen_partitions; ++i) {
    if (partitions_[i].pending.size() >= most_pending_per_partition) merge(txn, i);
  }
  if (progress_ != before) {
    progress_.save(txn);
    trim_journal(txn);
  }

  const Instant deadline = Clock::now() + filter_time_per_save;
  for (size_t i = 0; i < seen_partitions; ++i) {
    if (!partitions_[i].filters && Clock::now() < deadline) fit_filters(txn, i);
  }
}

void SeenSet::write_journal(Transaction& txn) {
  for (std::span<const SeenEntry> rest = batch_; !rest.empty();) {
    const auto row = rest.first(std::min(rest.size(), entries_per_journal_row));
    txn.append(Table::journal, wire::key(next_row_++), seen_pages::to_row(row));
    rest = rest.subspan(row.size());
  }
  batch_.clear();
  ++batch_number_;
}

void SeenSet::merge(Transaction& txn, size_t index) {
  Partition& partition = partitions_[index];
  const std::vector<SeenEntry> entries = partition.pending.take_sorted();
  progress_.merged_before[index] = next_row_;
  partition.merged_in_save = saves_;
  const bool ages = is_time_to_age(index, entries.size(), progress_.young[index], progress_.old[index]);
  if (ages) {
    std::vector<SeenEntry> all;
    seen_pages::unite(entries, seen_pages::take(txn, Table::young, index), all);
    progress_.old[index] += seen_pages::merge(txn, Table::seen, all);
    progress_.young[index] = 0;
  } else {
    progress_.young[index] += seen_pages::merge(txn, Table::young, entries);
  }
  if (partition.filters) {
    if (ages) partition.filters->young.clear();
    for (const SeenEntry& entry : entries) {
      partition.filters->settled.add(entry.key);
      if (!ages) partition.filters->young.add(entry.key);
    }
  }
  fit_filters(txn, index);
}

void SeenSet::trim_journal(Transaction& txn) {
  const uint64_t needed = *std::min_element(progress_.merged_before.begin(), progress_.merged_before.end());
  while (first_row_ < needed) txn.erase(Table::journal, wire::key(first_row_++));
}

// Builds a partition's Bloom filters from its pages, if they are missing or have become too small.
void SeenSet::fit_filters(const Transaction& txn, size_t index) {
  std::optional<Filters>& filters = partitions_[index].filters;
  const bool missing = !filters;
  if (missing) filters.emplace();
  const auto fit = [&](BloomFilter& filter, uint64_t keys, std::initializer_list<Table> tables) {
    if (!missing && filter.capacity() >= keys) return;
    filter = BloomFilter(keys * 3 / 2);
    for (const Table table : tables) {
      seen_pages::for_each_row(txn, table, index, [&](Row row) {
        for (size_t i = 0; i < seen_pages::count(row.value); ++i)
          filter.add(seen_pages::entry_at(row.value, i).key);
      });
    }
  };
  fit(filters->settled, progress_.old[index] + progress_.young[index], {Table::seen, Table::young});
  fit(filters->young, progress_.young[index], {Table::young});
}

std::optional<uint64_t> SeenSet::find_committed(const Transaction& txn, const Fingerprint& key) {
  std::optional<uint64_t> latest;
  txn.scan(Table::journal, {}, [&](Row row) {
    for (size_t i = 0; i < seen_pages::count(row.value); ++i) {
      if (const SeenEntry entry = seen_pages::entry_at(row.value, i); entry.key == key) latest = entry.value;
    }
    return true;
  });
  return latest ? latest : find_in_both_levels(txn, key);
}

}  // namespace weft
