#include "store/db/database.hpp"

#include <fcntl.h>
#include <lmdb.h>
#include <unistd.h>

#include <bit>
#include <map>

#include "core/error.hpp"
#include "store/db/state_seal.hpp"
#include "store/io/fault_guard.hpp"
#include "store/io/file.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

// LMDB's map is kept at least this much larger than the data, which is far more than one transaction adds.
// That costs only address space, not memory.
constexpr size_t map_headroom_bytes = size_t{8} << 30;

struct Extent {
  size_t used_bytes;
  size_t map_bytes;
};

Extent extent_of(MDB_env* env) {
  MDB_envinfo info{};
  MDB_stat stat{};
  mdb_env_info(env, &info);
  mdb_env_stat(env, &stat);
  return {(info.me_last_pgno + 1) * stat.ms_psize, info.me_mapsize};
}

// LMDB maps its lock file without allocating it, so on a full disk the first write would raise SIGBUS.
// Allocating it here turns that into an ordinary error.
void reserve_lock_file(const fs::path& state) {
  constexpr off_t lock_file_bytes = 8192;
  const File file(fs::path(state) += "-lock", O_RDWR | O_CREAT);
  if (const int error = ::posix_fallocate(file.descriptor(), 0, lock_file_bytes))
    throw_file_error("create", file.path(), error);
}

bool lacks_room(const fs::path& file) {
  std::error_code unknown;
  return fs::space(file, unknown).available < 1 << 20;
}

}  // namespace

std::shared_ptr<Database> Database::open(const fs::path& file, TableNames tables) {
  return share(file, tables, false);
}

std::shared_ptr<Database> Database::create(const fs::path& file) { return share(file, table_names, true); }

std::shared_ptr<Database> Database::share(const fs::path& file, TableNames tables, bool create) {
  static std::mutex mutex;
  static std::map<fs::path, std::weak_ptr<Database>> shared;
  const std::lock_guard lock(mutex);
  std::erase_if(shared, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<Database>& slot = shared[fs::weakly_canonical(fs::absolute(file))];
  std::shared_ptr<Database> database = create ? nullptr : slot.lock();
  if (!database) slot = database = std::shared_ptr<Database>(new Database(file, tables, create));
  return database;
}

Database::Database(fs::path file, TableNames tables, bool create)
    : path_(std::move(file)), env_(nullptr, mdb_env_close), names_(tables) {
  if (!create) state_seal::check(path_);
  const bool writable = create || ::access(path_.c_str(), W_OK) == 0;
  if (writable) reserve_lock_file(path_);
  const FaultGuard guard(path_);
  MDB_env* env = nullptr;
  check(mdb_env_create(&env), "open");
  env_.reset(env);
  check(mdb_env_set_maxdbs(env, names_.size()), "open");
  const unsigned flags = MDB_NOSUBDIR | MDB_NOTLS | MDB_NORDAHEAD | (writable ? 0 : MDB_RDONLY | MDB_NOLOCK);
  check(mdb_env_open(env, path_.c_str(), flags, 0666), "open");
  grow_map();
  open_tables(create);
}

Database::~Database() = default;

// Opens the tables that have no handle yet. Without `create`, it passes over those that were never added.
void Database::open_tables(bool create) {
  const std::lock_guard lock(opening_mutex_);
  const FaultGuard guard(path_);
  Transaction txn(*this, create ? Transaction::Mode::write : Transaction::Mode::read,
                  Transaction::OpenedTablesOnly());
  for (size_t i = 0; i < names_.size(); ++i) {
    const auto table = static_cast<Table>(i);
    if (txn.has(table) || (!create && !txn.should_have(table))) continue;
    check(mdb_dbi_open(txn.txn_, names_[i], create ? MDB_CREATE : 0, &handles_.at(i)), "open");
    txn.tables_ |= bit_of(table);
    if (create && i >= original_tables) txn.put(Table::meta, meta_key_of(table), {});
  }
  if (!create) txn.check_commit_number();
  txn.commit();
  opened_ = txn.tables_;
}

void Database::add_missing_tables() {
  // Beginning a transaction opens each table that the file has, and reports one that it has lost.
  const TableSet present = Transaction(*this, Transaction::Mode::write).tables_;
  if (static_cast<size_t>(std::popcount(present)) < names_.size()) open_tables(true);
}

std::string Database::meta_key_of(Table table) const {
  return std::string(meta_key::added_table) + names_[static_cast<size_t>(table)];
}

void Database::check(int code, std::string_view action) const {
  // LMDB reports a write that the disk cut short as EIO.
  if (code == EIO && lacks_room(path_)) code = ENOSPC;
  if (code > 0) throw_file_error(action, path_, code);
  if (code == MDB_READERS_FULL) throw Error(path_.string() + " has too many readers at once");
  if (code < 0) throw_damaged(path_, mdb_strerror(code));
}

void Database::grow_map() {
  const std::unique_lock lock(map_mutex_);
  check(mdb_env_set_mapsize(env_.get(), extent_of(env_.get()).used_bytes + 2 * map_headroom_bytes), "map");
}

bool Database::map_is_tight() const {
  const Extent extent = extent_of(env_.get());
  return extent.map_bytes < extent.used_bytes + map_headroom_bytes;
}

}  // namespace weft
