#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <string_view>
#include <vector>

#include "store/db/schema.hpp"

struct MDB_env;
struct MDB_txn;

namespace weft {

// A crawl's LMDB file.
class Database {
 public:
  // LMDB allows a process one handle on a file, so all callers share one.
  static std::shared_ptr<Database> open(const std::filesystem::path& file);
  static std::shared_ptr<Database> create(const std::filesystem::path& file);
  Database(const Database&) = delete;
  ~Database();

  const std::filesystem::path& path() const { return path_; }

 private:
  friend class Transaction;

  Database(std::filesystem::path file, bool create);
  static std::shared_ptr<Database> share(const std::filesystem::path& file, bool create);
  void check(int code, std::string_view action) const;
  void grow_map();
  bool map_is_tight() const;

  std::filesystem::path path_;
  std::unique_ptr<MDB_env, void (*)(MDB_env*)> env_;
  std::vector<unsigned> tables_;
  std::atomic<uint32_t> audited_ = 0;  // A bit for each table.
  std::shared_mutex map_mutex_;        // Held shared by each transaction, since the map can't move under one.
};

// Views borrow from the transaction, until it ends or next writes.
struct Row {
  std::string_view key;
  std::string_view value;
};

// One LMDB transaction, abandoned unless committed. It stays on the thread that began it. LMDB has no
// checksums, so damage is looked for here, and throws Error: each row has a checksum, a search must end
// between two sound rows that enclose its key, and a small table is read whole before its first use.
class Transaction {
 public:
  enum class Mode { read, write };

  Transaction(Database& database, Mode mode);
  Transaction(const Transaction&) = delete;
  ~Transaction();

  std::optional<std::string_view> get(Table table, std::string_view key) const;
  // For a row whose absence means damage.
  std::string_view require(Table table, std::string_view key) const;
  // The first row at or after `key`.
  std::optional<Row> at_or_after(Table table, std::string_view key) const;
  // The same in half the time, but damage can make it a later row, or none.
  std::optional<Row> probably_at_or_after(Table table, std::string_view key) const;
  std::optional<Row> last(Table table) const;
  // Visits the rows from `key` on, until the visitor returns false. The visitor must not write.
  void scan(Table table, std::string_view key, const std::function<bool(Row)>& visit) const;

  // Has the disk start on the first page of each of a table's values. A scan that found them uncached would
  // wait for each page in turn.
  void read_ahead(Table table) const;

  void put(Table table, std::string_view key, std::string_view value);
  // For a key above all others in the table: faster, and leaves pages full.
  void append(Table table, std::string_view key, std::string_view value);
  void erase(Table table, std::string_view key);
  void commit();

 private:
  friend class Database;
  class Cursor;

  unsigned handle(Table table) const;
  void audit(Table table) const;
  void check_commit_number() const;
  void check_none_passed(Table table, std::string_view key) const;
  void write(Table table, std::string_view key, std::string_view value, unsigned flags);
  std::string_view verified(Table table, Row stored) const;

  Database& database_;
  Mode mode_;
  std::shared_lock<std::shared_mutex> map_lock_;
  MDB_txn* txn_ = nullptr;
};

}  // namespace weft
