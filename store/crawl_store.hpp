#pragma once

#include "core/wire.hpp"
#include "store/db/checkpoint.hpp"
#include "store/directory.hpp"
#include "store/log/short_record.hpp"
#include "store/migration.hpp"
#include "store/seen/counter_cache.hpp"
#include "store/seen/settled_reader.hpp"

namespace weft {

// Only these are stored as their bytes. A struct needs a codec, so that it can gain fields.
template <typename T>
concept StoredNumber = std::is_integral_v<T> || std::is_enum_v<T>;

// What one record adds to the totals.
struct Tally {
  RecordKind kind = RecordKind::page;
  Outcome outcome = Outcome::ok;
  SkipReason reason = SkipReason::robots;
  Change change = Change::none;
  uint32_t pass = 0;
  bool sound = true;
  bool answered = true;

  static Tally of(const Page& page, RecordKind kind) {
    return {kind, page.outcome, {}, page.change, page.pass, page.is_sound(), page.status != 0};
  }
  static Tally of(const Skipped& skipped) { return {RecordKind::skipped, {}, skipped.reason}; }
};

// The one writer of a crawl directory. All that is done through it between two commits survives a crash
// together or not at all: commit() syncs the logs, then commits one LMDB transaction that holds their
// lengths, and opening cuts the logs back to those lengths. After an exception it must be destroyed, not
// committed. Between commits it belongs to one thread.
class CrawlStore {
 public:
  // Makes an empty crawl, as CrawlDirectory::create does, and returns its lock.
  static File create(const CrawlDirectory& directory, const std::function<void()>& fill = {});

  // Adds the tables that the crawl lacks, and migrates it if it is of an earlier format version.
  CrawlStore(CrawlDirectory directory, File lock, std::span<const Migration> steps = migrations);
  ~CrawlStore() noexcept = default;  // Only a reader's transaction throws as it ends.

  const CrawlDirectory& directory() const { return directory_; }
  uint64_t crawl_id() const { return checkpoint_.crawl_id; }
  Totals& totals() { return checkpoint_.totals; }
  Transaction& txn();
  // Other threads may begin read transactions on this, and see what is committed.
  const std::shared_ptr<Database>& database() const { return database_; }
  FrameLog& queue_log() { return queue_log_; }

  std::optional<uint64_t> find(const Fingerprint& key) { return seen_.find(txn(), key); }
  void put(const Fingerprint& key, uint64_t value) { seen_.put(key, value); }
  void prefetch(const Fingerprint& key) const { seen_.prefetch(key); }
  // Other threads may use this, and the writer then borrows what they have read.
  const SettledReader& settled_reader() const { return settled_reader_; }
  void borrow(const SettledEntries& settled) { seen_.borrow(settled); }

  // A counter is an entry of the seen-set that is read often, so it is cached, and must only be used through
  // these functions. The cache uses only the low half of the key, which must be unique among counters. A
  // counter that was never set is zero.
  uint64_t counter(const Fingerprint& key);
  void set_counter(const Fingerprint& key, uint64_t value) { counters_.put(key, value); }
  void prefetch_counter(uint64_t low) const { counters_.prefetch(low); }
  // This also prepares for a counter that the cache lacks.
  void prefetch_counter(const Fingerprint& key) const;

  // Numbers that are committed with the rest. One that was never set is zero.
  template <StoredNumber T>
  T value(std::string_view key) {
    const auto stored = txn().get(Table::meta, key);
    return stored ? wire::Reader(*stored).fixed<T>() : T();
  }
  template <StoredNumber T>
  void set_value(std::string_view key, const T& value) {
    txn().put(Table::meta, key, wire::bytes_of(value));
  }

  // Each returns the id of its first record. A record counts once make_current() has been called on it.
  RecordId append(const Block& block);
  RecordId append(const Page& page, RecordKind kind);
  RecordId append(const Skipped& skipped);
  // Appends a page that is to replace record `previous`, or none if that is 0. A page that has not changed
  // becomes a short record, which reads back exactly as a full one would.
  RecordId append_revisit(const Page& page, RecordKind kind, RecordId previous);
  RecordId next_record() const { return checkpoint_.next_record + own_block_.records(); }

  // Adds record `id` to the totals. Unless `previous` is 0, that record is superseded and leaves the totals.
  void make_current(RecordId id, const Tally& tally, RecordId previous);

  // Reads any record appended so far, committed or not. The result borrows from `decoder`, which keeps its
  // block for the next call.
  const Record& read(RecordId id, BlockDecoder& decoder);
  // This is quicker than read(), since it expands no short record.
  RecordKind kind_of(RecordId id, BlockDecoder& decoder);
  // Reads a record that is about to be replaced, so that its block is decompressed only once. The result is
  // valid until the next call of this, of append_revisit() or of make_current().
  const Record& read_previous(RecordId id) { return read(id, previous_); }

  // Whether enough has piled up in memory that it is time to commit.
  bool wants_commit() const;
  void commit();

 private:
  void write_block(const Block& block);
  const Record& read_as_stored(RecordId id, BlockDecoder& decoder);
  std::optional<ShortRecord> shorten(RecordId previous, size_t allowance);
  void count(const Tally& tally, int sign);

  CrawlDirectory directory_;
  File lock_;
  std::shared_ptr<Database> database_;
  Checkpoint checkpoint_;
  SeenSet seen_;
  CounterCache counters_{seen_};
  SettledReader settled_reader_{*database_, seen_};
  FrameLog record_log_;
  FrameLog queue_log_;
  BlockBuilder own_block_;  // Records that the writer itself makes.
  BlockDecoder previous_;
  FullRecords full_records_{[this](LogPosition position) { return record_log_.read(position).payload; }};
  // Each caller's decoder has an expander, so that one caller's read leaves another's record as it is.
  std::map<const BlockDecoder*, RecordExpander> expanders_;
  Buffer encoded_;
  Buffer edits_;
  std::optional<Transaction> txn_;
};

}  // namespace weft
