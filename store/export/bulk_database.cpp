#include "store/export/bulk_database.hpp"

#include <fmt/format.h>

#include <vector>

#include "core/error.hpp"

namespace weft {

BulkDatabase::BulkDatabase(const std::filesystem::path& file, const std::string& label)
    : Sqlite(file, Mode::create, [label](const SqliteFailure& failure) {
        throw Error(fmt::format("can't write {}: {}", label, failure.summary));
      }) {
  execute("PRAGMA journal_mode = OFF; PRAGMA cache_size = -32768; BEGIN");
}

Statement BulkDatabase::create_table(std::string_view name, Columns columns) {
  std::vector<std::string> declarations;
  for (const Column& column : columns) {
    const bool number = column.type == CellType::integer || column.type == CellType::boolean;
    declarations.push_back(fmt::format("{} {}", column.name, number ? "INTEGER" : "TEXT"));
  }
  execute(fmt::format("CREATE TABLE {} ({})", name, fmt::join(declarations, ", ")));
  return prepare(
      fmt::format("INSERT INTO {} VALUES ({})", name, fmt::join(std::string(columns.size(), '?'), ", ")));
}

}  // namespace weft
