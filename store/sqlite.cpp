#include "store/sqlite.hpp"

#include <sqlite3.h>

#include <vector>

#include "core/error.hpp"
#include "core/percent.hpp"

namespace weft {
namespace {

std::string immutable_uri(const std::filesystem::path& file) {
  return "file://" + percent_encoded(std::filesystem::absolute(file).native(), EncodeSet("%?#")) +
         "?immutable=1";
}

}  // namespace

Statement::Statement(const Sqlite& database, sqlite3_stmt* statement)
    : database_(&database), statement_(statement, sqlite3_finalize) {}

void Statement::run_with_cells(Cells parameters) {
  reset();
  int index = 0;
  for (const Cell& parameter : parameters) bind_cell(++index, parameter);
  while (next()) continue;
}

void Statement::for_each_row(const RowVisitor& visit) {
  std::vector<Cell> row(sqlite3_column_count(statement_.get()));
  while (next()) {
    for (int column = 0; column < std::ssize(row); ++column) row[column] = cell(column);
    visit(row);
  }
}

bool Statement::next() {
  const int code = sqlite3_step(statement_.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE) database_->check(code);
  return code == SQLITE_ROW;
}

void Statement::reset() { sqlite3_reset(statement_.get()); }

int64_t Statement::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string_view Statement::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {data, static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

Cell Statement::cell(int column) const {
  const int type = sqlite3_column_type(statement_.get(), column);
  if (type == SQLITE_NULL) return {};
  return type == SQLITE_INTEGER ? Cell(integer(column)) : Cell(bytes(column));
}

void Statement::bind(int index, int64_t value) {
  database_->check(sqlite3_bind_int64(statement_.get(), index, value));
}

void Statement::bind(int index, std::string_view text) {
  // An empty view may hold a null pointer, which SQLite would bind as NULL.
  const char* const data = text.empty() ? "" : text.data();
  database_->check(
      sqlite3_bind_text64(statement_.get(), index, data, text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Statement::bind(int index, Blob blob) {
  database_->check(
      sqlite3_bind_blob64(statement_.get(), index, blob.bytes.data(), blob.bytes.size(), SQLITE_STATIC));
}

void Statement::bind_cell(int index, const Cell& cell) {
  if (const auto* text = std::get_if<std::string_view>(&cell)) return bind(index, *text);
  if (const auto* json = std::get_if<JsonText>(&cell)) return bind(index, json->text);
  if (const auto* number = std::get_if<int64_t>(&cell)) return bind(index, *number);
  if (const auto* flag = std::get_if<bool>(&cell)) return bind(index, int64_t{*flag});
  database_->check(sqlite3_bind_null(statement_.get(), index));
}

Sqlite::Sqlite(const std::filesystem::path& file, Mode mode, OnFailure on_failure)
    : on_failure_(std::move(on_failure)), connection_(nullptr, sqlite3_close) {
  int flags = SQLITE_OPEN_NOMUTEX;
  flags |= mode == Mode::read_only || mode == Mode::immutable ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  if (mode == Mode::create) flags |= SQLITE_OPEN_CREATE;
  if (mode == Mode::immutable) flags |= SQLITE_OPEN_URI;
  const std::string name = mode == Mode::immutable ? immutable_uri(file) : file.native();
  sqlite3* opened = nullptr;
  const int code = sqlite3_open_v2(name.c_str(), &opened, flags, nullptr);
  connection_.reset(opened);
  if (code != SQLITE_OK)
    on_failure_({SqliteFailure::Cause::opening, sqlite3_errstr(code), sqlite3_errmsg(opened), file.native()});
}

void Sqlite::check(int code) const {
  if (code == SQLITE_OK) return;
  // Our statements are fixed, so SQLITE_ERROR and SQLITE_CONSTRAINT are also the file's fault.
  const bool content =
      code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR || code == SQLITE_CONSTRAINT;
  const char* const file = sqlite3_db_filename(connection(), "main");
  on_failure_({content ? SqliteFailure::Cause::content : SqliteFailure::Cause::other, sqlite3_errstr(code),
               sqlite3_errmsg(connection()), file != nullptr ? file : ""});
}

void Sqlite::execute(const std::string& sql) {
  check(sqlite3_exec(connection(), sql.c_str(), nullptr, nullptr, nullptr));
}

Statement Sqlite::prepare(const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(connection(), sql.c_str(), -1, &statement, nullptr));
  return {*this, statement};
}

int64_t Sqlite::total_changes() const { return sqlite3_total_changes64(connection()); }

bool Sqlite::has_moved() const {
  int moved = 0;
  sqlite3_file_control(connection(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

SqliteTransaction::SqliteTransaction(Sqlite& database) : database_(database) { database_.execute("BEGIN"); }

SqliteTransaction::~SqliteTransaction() {
  try {
    database_.execute("ROLLBACK");
  } catch (const Error&) {
    // SQLite has rolled back by itself, after the failure that is unwinding the stack.
  }
}

}  // namespace weft
