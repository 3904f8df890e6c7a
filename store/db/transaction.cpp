#include <lmdb.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "store/db/database.hpp"
#include "store/db/state_seal.hpp"
#include "store/io/fault_guard.hpp"
#include "store/io/file.hpp"
#include "store/io/wire.hpp"

namespace weft {
namespace {

// Keeps the audits of a crawl of any size to a few milliseconds.
constexpr size_t most_pages_audited = 512;

MDB_val to_val(std::string_view bytes) { return {bytes.size(), const_cast<char*>(bytes.data())}; }
std::string_view to_view(const MDB_val& val) { return {static_cast<const char*>(val.mv_data), val.mv_size}; }

uint32_t checksum(Table table, Row row) {
  return static_cast<uint32_t>(hash64(row.value, hash64(row.key, static_cast<uint64_t>(table))));
}

}  // namespace

// Gives only sound rows, in order.
class Transaction::Cursor {
 public:
  Cursor(const Transaction& txn, Table table) : txn_(txn), table_(table) {
    const FaultGuard guard(txn.database_.path());
    txn.database_.check(mdb_cursor_open(txn.txn_, txn.handle(table), &cursor_), "read");
  }
  Cursor(const Cursor&) = delete;
  ~Cursor() { mdb_cursor_close(cursor_); }

  std::optional<Row> seek(std::string_view key) {
    const auto row = move(key.empty() ? MDB_FIRST : MDB_SET_RANGE, key);
    expect_order(!row || row->key >= key);
    return row;
  }

  std::optional<Row> after(Row current) {
    const auto row = move(MDB_NEXT);
    expect_order(!row || row->key > current.key);
    return row;
  }

  std::optional<Row> move(MDB_cursor_op step, std::string_view key = {}) {
    const auto row = move_unchecked(step, key);
    if (!row) return std::nullopt;
    const FaultGuard guard(txn_.database_.path());
    return Row{row->key, txn_.verified(table_, *row)};
  }

  // It does not touch a value that has pages of its own.
  std::optional<Row> move_unchecked(MDB_cursor_op step, std::string_view key = {}) {
    const FaultGuard guard(txn_.database_.path());
    MDB_val key_val = to_val(key);
    MDB_val value{};
    const int code = mdb_cursor_get(cursor_, &key_val, &value, step);
    if (code == MDB_NOTFOUND) return std::nullopt;
    txn_.database_.check(code, "read");
    return Row{to_view(key_val), to_view(value)};
  }

  void expect_order(bool in_order) const {
    if (!in_order) throw_damaged(txn_.database_.path(), "its rows are out of order");
  }

 private:
  const Transaction& txn_;
  Table table_;
  MDB_cursor* cursor_ = nullptr;
};

Transaction::Transaction(Database& database, Mode mode)
    : database_(database), mode_(mode), map_lock_(database.map_mutex_) {
  const FaultGuard guard(database.path());
  if (database.map_is_tight()) {
    map_lock_.unlock();
    database.grow_map();
    map_lock_.lock();
  }
  MDB_env* env = database.env_.get();
  // A reader that was killed would otherwise pin its snapshot's pages for good.
  if (mode == Mode::write) mdb_reader_check(env, nullptr);
  const int code = mdb_txn_begin(env, nullptr, mode == Mode::read ? MDB_RDONLY : 0, &txn_);
  // LMDB knows its readers by process id, each of which locks one byte.
  if (code == EAGAIN) {
    throw Error(database.path().string() +
                " is open in another container, by a process with the same id as this one. "
                "Let the containers share a PID namespace");
  }
  database.check(code, "open");
}

Transaction::~Transaction() {
  if (txn_ != nullptr) mdb_txn_abort(txn_);
}

void Transaction::commit() {
  const FaultGuard guard(database_.path());
  if (mode_ == Mode::write) put(Table::meta, meta_key::commit, wire::key(mdb_txn_id(txn_)));
  database_.check(mdb_txn_commit(std::exchange(txn_, nullptr)), "write");
  if (mode_ == Mode::write) state_seal::write(database_.path());
}

// Catches an old commit that passes for the newest.
void Transaction::check_commit_number() const {
  if (require(Table::meta, meta_key::commit) != wire::key(mdb_txn_id(txn_)))
    throw_damaged(database_.path(), "its head belongs to another commit");
}

unsigned Transaction::handle(Table table) const {
  const uint32_t bit = 1U << static_cast<unsigned>(table);
  if ((database_.audited_ & bit) == 0 && (database_.audited_.fetch_or(bit) & bit) == 0) audit(table);
  return database_.tables_[static_cast<size_t>(table)];
}

// Only a count shows that a page has lost its last rows.
void Transaction::audit(Table table) const {
  Cursor cursor(*this, table);
  MDB_stat stat{};
  database_.check(mdb_stat(txn_, handle(table), &stat), "read");
  if (stat.ms_leaf_pages + stat.ms_overflow_pages > most_pages_audited) return;
  size_t rows = 0;
  for (auto row = cursor.seek({}); row; row = cursor.after(*row)) ++rows;
  if (rows != stat.ms_entries) throw_damaged(database_.path(), "a row is missing");
}

std::string_view Transaction::verified(Table table, Row stored) const {
  const std::string_view value =
      stored.value.substr(0, std::max(stored.value.size(), sizeof(uint32_t)) - sizeof(uint32_t));
  if (stored.value.substr(value.size()) != wire::bytes_of(checksum(table, {stored.key, value})))
    throw_damaged(database_.path(), "a row fails its checksum");
  return value;
}

// A damaged key, in a leaf or a branch, sends a search past the row that it is after.
void Transaction::check_none_passed(Table table, std::string_view key) const {
  Cursor cursor(*this, table);
  const auto before = cursor.move(cursor.seek(key) ? MDB_PREV : MDB_LAST);
  cursor.expect_order(!before || before->key < key);
}

std::optional<std::string_view> Transaction::get(Table table, std::string_view key) const {
  const auto row = probably_at_or_after(table, key);
  if (row && row->key == key) return row->value;
  check_none_passed(table, key);
  return std::nullopt;
}

std::string_view Transaction::require(Table table, std::string_view key) const {
  const auto value = get(table, key);
  if (!value) throw_damaged(database_.path(), "a row is missing");
  return *value;
}

void Transaction::scan(Table table, std::string_view key, const std::function<bool(Row)>& visit) const {
  if (!key.empty()) check_none_passed(table, key);
  Cursor cursor(*this, table);
  for (auto row = cursor.seek(key); row && visit(*row);) row = cursor.after(*row);
}

void Transaction::read_ahead(Table table) const {
  constexpr size_t most_bytes = 128 << 10;  // Linux cuts a request to the device's read-ahead size.
  const auto page_bytes = static_cast<size_t>(getpagesize());
  std::string_view run;
  const auto request = [&] { madvise(const_cast<char*>(run.data()), run.size(), MADV_WILLNEED); };
  Cursor cursor(*this, table);
  for (auto row = cursor.move_unchecked(MDB_FIRST); row; row = cursor.move_unchecked(MDB_NEXT)) {
    const char* const page = row->value.data() - reinterpret_cast<uintptr_t>(row->value.data()) % page_bytes;
    const bool joins = page == run.end() && run.size() < most_bytes;
    if (!joins) request();
    run = {joins ? run.data() : page, page + page_bytes};
  }
  request();
}

std::optional<Row> Transaction::probably_at_or_after(Table table, std::string_view key) const {
  return Cursor(*this, table).seek(key);
}

std::optional<Row> Transaction::at_or_after(Table table, std::string_view key) const {
  const auto row = probably_at_or_after(table, key);
  if (!row || row->key != key) check_none_passed(table, key);
  return row;
}

std::optional<Row> Transaction::last(Table table) const { return Cursor(*this, table).move(MDB_LAST); }

void Transaction::write(Table table, std::string_view key, std::string_view value, unsigned flags) {
  const FaultGuard guard(database_.path());
  const uint32_t sum = checksum(table, {key, value});
  MDB_val key_val = to_val(key);
  MDB_val room{value.size() + sizeof sum, nullptr};
  database_.check(mdb_put(txn_, handle(table), &key_val, &room, flags | MDB_RESERVE), "write");
  char* const after_value = std::copy(value.begin(), value.end(), static_cast<char*>(room.mv_data));
  std::memcpy(after_value, &sum, sizeof sum);
}

void Transaction::put(Table table, std::string_view key, std::string_view value) {
  write(table, key, value, 0);
}

void Transaction::append(Table table, std::string_view key, std::string_view value) {
  write(table, key, value, MDB_APPEND);
}

void Transaction::erase(Table table, std::string_view key) {
  const FaultGuard guard(database_.path());
  MDB_val key_val = to_val(key);
  const int code = mdb_del(txn_, handle(table), &key_val, nullptr);
  if (code != MDB_NOTFOUND) database_.check(code, "write");
}

}  // namespace weft
