#include "store/crawl_store.hpp"

#include <random>

#include "store/db/record_index.hpp"
#include "store/log/byte_edits.hpp"
#include "store/log/record_codec.hpp"

namespace weft {
namespace {

// This bounds how many database pages one commit rewrites, and so the memory and time that it takes.
constexpr size_t most_unsaved_entries = 1 << 18;

// The edits of a visit that found nothing new, with its time and history, take less than this.
constexpr size_t routine_edit_bytes = 48;
// With edits up to this size, a short record takes under 100 bytes.
constexpr size_t small_edit_bytes = 80;
constexpr size_t most_edit_bytes = 2048;
// A block is decompressed whole to read one record, and larger ones would save next to nothing.
constexpr uint32_t most_short_records = 256;

std::shared_ptr<Database> open_for_writing(const CrawlDirectory& directory,
                                           std::span<const Migration> steps) {
  auto database = Database::open(directory.state());
  // A writer that was killed inside a commit may have stored it without announcing it in LMDB's lock file. If
  // a reader has kept that file alive, read transactions see the commit before, until a write transaction
  // begins. So begin one before anything is read.
  static_cast<void>(Transaction(*database, Transaction::Mode::write));
  database->add_missing_tables();
  migrate(directory, *database, steps);
  return database;
}

}  // namespace

File CrawlStore::create(const CrawlDirectory& directory, const std::function<void()>& fill) {
  return directory.create([&] {
    const auto database = Database::create(directory.state());
    Transaction txn(*database, Transaction::Mode::write);
    std::random_device random;
    Checkpoint{.crawl_id = std::uniform_int_distribution<uint64_t>()(random)}.save(txn);
    store_version(txn, format_version);
    txn.commit();
    if (fill) fill();
  });
}

CrawlStore::CrawlStore(CrawlDirectory directory, File lock, std::span<const Migration> steps)
    : directory_(std::move(directory)),
      lock_(std::move(lock)),
      database_(open_for_writing(directory_, steps)),
      checkpoint_(Checkpoint::load(Transaction(*database_, Transaction::Mode::read))),
      seen_(Transaction(*database_, Transaction::Mode::read)),
      record_log_(directory_.records(), checkpoint_.records_end),
      queue_log_(directory_.queue(), checkpoint_.queue_end) {}

Transaction& CrawlStore::txn() {
  if (txn_) return *txn_;
  txn_.emplace(*database_, Transaction::Mode::write);
  settled_reader_.open();
  return *txn_;
}

uint64_t CrawlStore::counter(const Fingerprint& key) {
  if (const auto cached = counters_.find(key.low)) return *cached;
  const uint64_t value = find(key).value_or(0);
  counters_.keep(key.low, value);
  return value;
}

void CrawlStore::prefetch_counter(const Fingerprint& key) const {
  counters_.prefetch(key.low);
  prefetch(key);
}

void CrawlStore::write_block(const Block& block) {
  if (block.records == 0) return;
  record_index::add_block(txn(), {checkpoint_.next_record, record_log_.append(block.bytes.view())},
                          block.records);
  checkpoint_.next_record += block.records;
}

RecordId CrawlStore::append(const Block& block) {
  if (block.records == 0) return next_record();  // The writer's own records go on gathering in one block.
  write_block(own_block_.finish());
  write_block(block);
  return checkpoint_.next_record - block.records;
}

RecordId CrawlStore::append(const Page& page, RecordKind kind) {
  if (own_block_.full()) write_block(own_block_.finish());
  own_block_.add(page, kind);
  return next_record() - 1;
}

RecordId CrawlStore::append(const Skipped& skipped) {
  if (own_block_.full()) write_block(own_block_.finish());
  own_block_.add(skipped);
  return next_record() - 1;
}

RecordId CrawlStore::append_revisit(const Page& page, RecordKind kind, RecordId previous) {
  if (previous == 0 || page.change == Change::changed || page.change == Change::added)
    return append(page, kind);
  encoded_.clear();
  encode_record(page, kind, encoded_);
  const size_t allowance = page.change == Change::unreachable ? page.setback.error.size() : 0;
  auto brief = shorten(previous, allowance);
  if (!brief) {
    // `page` may have borrowed from the previous record, which has been read again since.
    Record copy;
    Buffer urls;
    decode_record(encoded_.view(), copy, urls);
    return append(copy.page, kind);
  }
  if (own_block_.full() || own_block_.records() >= most_short_records) write_block(own_block_.finish());
  brief->kind = kind;
  brief->add_to(own_block_);
  return next_record() - 1;
}

// The short record for `encoded_`, unless a full one is the better choice. Its edits may be longer than usual
// by `allowance`, which is for an error's text: that passes, and the pages of a host share it in a block.
std::optional<ShortRecord> CrawlStore::shorten(RecordId previous, size_t allowance) {
  const Record& earlier = read_as_stored(previous, previous_);
  const bool follows_short = earlier.is_short;
  FullRecordRef ref;
  std::string_view full = earlier.stored;
  if (follows_short) {
    ref = ShortRecord::decode(earlier.stored).full;
    full = full_records_.read(ref);
  } else {
    if (earlier.kind == RecordKind::skipped) return std::nullopt;
    const auto place = record_index::block_of(txn(), previous);
    ref = FullRecordRef::to(full, place.position, static_cast<uint32_t>(previous - place.first));
  }
  edits_.clear();
  const size_t most = std::clamp(encoded_.size() / 4, small_edit_bytes, most_edit_bytes) + allowance;
  if (!put_edits(edits_, full, encoded_.view(), most)) return std::nullopt;
  // A large difference that has lasted, such as a new ETag, would be repeated at every visit from now on.
  if (follows_short && edits_.size() > small_edit_bytes + allowance) {
    Buffer news;
    if (put_edits(news, read_previous(previous).stored, encoded_.view(), routine_edit_bytes))
      return std::nullopt;
  }
  return ShortRecord{ref, edits_.view()};
}

const Record& CrawlStore::read(RecordId id, BlockDecoder& decoder) {
  const Record& record = read_as_stored(id, decoder);
  return record.is_short ? expanders_[&decoder].expand(record, full_records_) : record;
}

RecordKind CrawlStore::kind_of(RecordId id, BlockDecoder& decoder) {
  const Record& record = read_as_stored(id, decoder);
  return record.is_short ? ShortRecord::decode(record.stored).kind : record.kind;
}

const Record& CrawlStore::read_as_stored(RecordId id, BlockDecoder& decoder) {
  if (id >= checkpoint_.next_record) write_block(own_block_.finish());
  if (!decoder.holds(id)) {
    const auto place = record_index::block_of(txn(), id);
    decoder.load(record_log_.read(place.position).payload, place.first);
  }
  return decoder.record(id);
}

void CrawlStore::make_current(RecordId id, const Tally& tally, RecordId previous) {
  count(tally, 1);
  if (previous == 0) return;
  const Record& old = read(previous, previous_);
  count(old.kind == RecordKind::skipped ? Tally::of(old.skipped) : Tally::of(old.page, old.kind), -1);
  record_index::supersede(txn(), previous, id);
}

void CrawlStore::count(const Tally& tally, int sign) {
  Totals& sums = totals();
  switch (tally.kind) {
    case RecordKind::page:
      sums.pages += sign;
      // A page of format version 1 may leave this count without having entered it.
      if (!tally.answered && (sign > 0 || sums.unanswered > 0)) sums.unanswered += sign;
      sums.outcomes[static_cast<size_t>(tally.outcome)] += sign;
      if (tally.pass == sums.pass) sums.changes[static_cast<size_t>(tally.change)] += sign;
      break;
    case RecordKind::skipped:
      sums.skipped += sign;
      sums.skip_reasons[static_cast<size_t>(tally.reason)] += sign;
      break;
    case RecordKind::sitemap:
      if (tally.outcome == Outcome::ok) sums.sitemaps += sign;
      if (!tally.sound) sums.faulty_sitemaps += sign;
      break;
  }
}

bool CrawlStore::wants_commit() const {
  return seen_.unsaved() + counters_.unflushed() >= most_unsaved_entries;
}

void CrawlStore::commit() {
  write_block(own_block_.finish());
  counters_.flush();
  Transaction& changes = txn();
  settled_reader_.close();
  seen_.save(changes);
  record_log_.sync();
  queue_log_.sync();
  checkpoint_.records_end = record_log_.end();
  checkpoint_.queue_end = queue_log_.end();
  checkpoint_.save(changes);
  changes.commit();
  txn_.reset();
}

}  // namespace weft
