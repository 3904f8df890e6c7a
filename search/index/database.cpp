#include "search/index/database.hpp"

#include <fmt/core.h>

#include "search/index.hpp"
#include "search/index/fts.hpp"

namespace weft::search {
namespace {

[[noreturn]] void throw_index_failure(const std::filesystem::path& file, const SqliteFailure& failure) {
  if (failure.cause == SqliteFailure::Cause::content) throw_damaged_index(failure.detail);
  if (failure.cause == SqliteFailure::Cause::opening)
    throw Error(fmt::format("can't open {}: {}", file.string(), failure.summary));
  throw Error(fmt::format("search index {}: {}", failure.file, failure.detail));
}

}  // namespace

void throw_damaged_index(std::string_view what) {
  throw DamagedIndex(fmt::format("the search index is damaged: {}", what));
}

// The name is made absolute so that SQLite can't take it for a URI.
IndexDatabase::IndexDatabase(const std::filesystem::path& file, Mode mode)
    : Sqlite(std::filesystem::absolute(file), mode, std::bind_front(throw_index_failure, file)) {
  execute("PRAGMA busy_timeout = 30000");
  execute("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536; PRAGMA journal_size_limit = 67108864");
  check(add_fts_extensions(connection()));
}

}  // namespace weft::search
