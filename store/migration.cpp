#include "store/migration.hpp"

#include "store/io/tagged_fields.hpp"

namespace weft {
namespace {

void apply_step(const CrawlDirectory& directory, Database& database, const Migration& step, int new_version) {
  Transaction txn(database, Transaction::Mode::write);
  step.apply(directory, txn);
  store_version(txn, new_version);
  // The `format` file changes before the commit, so that an earlier release never opens migrated data.
  directory.set_format(new_version);
  txn.commit();
}

void remove_obsolete(const CrawlDirectory& directory, const Migration& step) {
  if (step.obsolete.empty()) return;
  const std::filesystem::path path = directory.root() / step.obsolete;
  std::error_code error;
  std::filesystem::remove_all(path, error);
  if (error) throw_file_error("remove", path, error.value());
}

}  // namespace

int stored_version(const Transaction& txn) {
  const auto stored = txn.get(Table::meta, meta_key::version);
  if (!stored) return 1;
  wire::Reader in(*stored);
  const int version = in.below<int>(INT32_MAX);
  wire::skip_tagged_fields(in);
  return version;
}

void store_version(Transaction& txn, int version) {
  if (version == 1) return;  // Version 1 has no such row.
  Buffer out;
  wire::put_number(out, version);
  txn.put(Table::meta, meta_key::version, out.view());
}

void migrate(const CrawlDirectory& directory, Database& database, std::span<const Migration> steps) {
  const int found = stored_version(Transaction(database, Transaction::Mode::read));
  if (found > std::ssize(steps) + 1)
    throw_damaged(database.path(), "it is of a later version than the crawl's `format` file names");
  int version = 1;
  for (const Migration& step : steps) {
    if (++version > found) apply_step(directory, database, step, version);
    // This is done for earlier steps too, since a crash may have come between the commit and the removal.
    remove_obsolete(directory, step);
  }
}

}  // namespace weft
