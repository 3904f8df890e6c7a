#include "store/export/sqlite_export.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "core/error.hpp"
#include "store/export/bulk_database.hpp"
#include "store/export/document_export.hpp"
#include "store/export/item_rows.hpp"
#include "store/io/file.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

void index_columns(BulkDatabase& database, std::string_view table, Columns columns) {
  for (const Column& column : columns) {
    if (column.indexed)
      database.execute(fmt::format("CREATE INDEX {0}_{1} ON {0} ({1})", table, column.name));
  }
}

// Fills the tables that need just one look at each record, and returns the columns that the items need.
ItemColumns fill_record_tables(BulkDatabase& database, const Batch& crawl) {
  std::vector<std::pair<const ExportTable*, Statement>> inserts;
  for (const ExportTable& table : export_tables()) {
    if (table.name != "documents")
      inserts.emplace_back(&table, database.create_table(table.name, table.columns_of(table.usual)));
  }
  DerivedFields derived;
  ItemColumns items;
  crawl.scan([&](const Record& record) {
    derived.turn_to(record.page);
    for (auto& insert : inserts)
      insert.first->rows(record, derived, insert.first->usual,
                         [&](Cells cells) { insert.second.run_with_cells(cells); });
    if (record.kind != RecordKind::page) return;
    for (const Item& item : record.page.content.items) items.add_fields_of(item);
  });
  return items;
}

void fill_documents(BulkDatabase& database, const Batch& crawl) {
  DocumentExport documents(find_export_table("documents")->usual);
  Statement insert = database.create_table("documents", documents.columns());
  documents.add(crawl, [&](Cells cells) { insert.run_with_cells(cells); });
}

void fill_items(BulkDatabase& database, const Batch& crawl, ItemColumns items) {
  Statement insert = database.create_table("items", items.columns());
  if (items.has_items())
    crawl.scan_items(
        [&](const Page& page, const Item& item) { insert.run_with_cells(items.cells(page, item)); });
  index_columns(database, "items",
                std::array{Column{.name = "page", .indexed = true}, Column{.name = "item", .indexed = true}});
}

void fill(BulkDatabase database, Shards shards, const Selection& selection) {
  const Batch crawl(shards, selection);
  fill_items(database, crawl, fill_record_tables(database, crawl));
  fill_documents(database, crawl);
  for (const ExportTable& table : export_tables())
    index_columns(database, table.name, table.columns_of(table.usual));
  database.execute("COMMIT");
}

}  // namespace

void export_sqlite(Shards shards, const Selection& selection, const fs::path& file) {
  refuse_overwrite(file);
  // Absolute, so that SQLite can't take it for a URI.
  const fs::path partial = fs::absolute(fmt::format("{}.{}.partial", file.string(), getpid()));
  const File claim(partial, O_WRONLY | O_CREAT | O_EXCL);
  try {
    fill(BulkDatabase(partial, file.string()), shards, selection);
    refuse_overwrite(file);
    fs::rename(partial, file);
  } catch (...) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
}

}  // namespace weft
