#pragma once

#include "store/seen/bloom_filter.hpp"
#include "store/seen/pending_table.hpp"
#include "store/seen/seen_progress.hpp"

namespace weft {

// Entries that were read from the sorted pages, as those were after `saves` calls of SeenSet::save().
struct SettledEntries {
  uint64_t saves = 0;
  std::vector<SeenEntry> entries;
};

// A durable map from fingerprints to 64-bit values: the state of every URL met, and a few counters a host.
//
// Writing each new key into a B-tree would rewrite a disk page for it. So recent entries stay in memory, made
// durable by an append-only journal, and each of 256 partitions is in turn merged into sorted pages. Those
// come in two levels: a small young one takes each turn's entries, and now and then joins the old one. The
// bytes written for an entry then grow only as the square root of the set's size.
//
// A look-up tries the recent entries, then each level whose Bloom filter may hold the key. Filters only save
// time, so they are rebuilt at leisure after a restart.
class SeenSet {
 public:
  // Replays the journal.
  explicit SeenSet(const Transaction& txn);

  std::optional<uint64_t> find(const Transaction& txn, const Fingerprint& key) const;
  void put(const Fingerprint& key, uint64_t value);
  // Starts loading what find() will need.
  void prefetch(const Fingerprint& key) const;

  void prefetch_for_put(const Fingerprint& key) const {
    partitions_[partition_of(key)].pending.prefetch(key);
  }

  // Other threads may call these three, except during save(): see SettledReader.
  uint64_t saves() const { return saves_; }
  bool may_have_settled(const Fingerprint& key) const;
  std::optional<uint64_t> find_settled(const Transaction& txn, const Fingerprint& key) const;
  // Until the next call of this or of save(), find() takes these from memory, unless they are out of date.
  void borrow(const SettledEntries& settled);

  size_t unsaved() const { return batch_.size(); }
  // Journals what was put since the last call, and merges the partitions whose turn has come.
  void save(Transaction& txn);

  // A look-up in what is committed, for readers. It reads the whole journal.
  static std::optional<uint64_t> find_committed(const Transaction& txn, const Fingerprint& key);

 private:
  struct Filters {
    BloomFilter settled;  // Over both levels, so that a new key costs one cache line.
    BloomFilter young;
  };

  struct Partition {
    PendingTable pending;
    std::optional<Filters> filters;
    uint64_t merged_in_save = 0;
  };

  void replay(const Transaction& txn);
  void write_journal(Transaction& txn);
  void merge(Transaction& txn, size_t partition);
  void trim_journal(Transaction& txn);
  void fit_filters(const Transaction& txn, size_t partition);

  std::vector<Partition> partitions_{seen_partitions};
  SeenProgress progress_;
  PendingTable borrowed_;
  uint64_t saves_ = 0;
  std::vector<SeenEntry> batch_;  // What was put since the last save.
  uint32_t batch_number_ = 1;
  uint64_t first_row_ = 0;  // The journal holds the rows [first_row_, next_row_).
  uint64_t next_row_ = 0;
  double merges_owed_ = 0;  // Grows with the entries saved, so that merging keeps pace with them.
};

}  // namespace weft
