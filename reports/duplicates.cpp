#include "reports/report.hpp"
#include "reports/site_survey.hpp"
#include "store/export/bulk_database.hpp"
#include "store/export/tables.hpp"

namespace weft::reports {
namespace {

void find_duplicates(const Source& source, const RowVisitor& visit) {
  BulkDatabase database;
  database.execute("CREATE TABLE bodies (hash, url, canonical, title, indexable)");
  Statement add = database.prepare("INSERT INTO bodies VALUES (?, ?, ?, ?, ?)");
  scan_documents(source, [&](const Page& page) {
    if (!page.content_hash) return;
    add.run(text_cell(to_hex(*page.content_hash)), page.url, text_cell(page.content.canonical),
            text_cell(page.content.title), int64_t{is_indexable(page)});
  });
  // Copies do no harm if all but one stand back for it.
  database
      .prepare(
          R"(SELECT dense_rank() OVER (ORDER BY pages DESC, first) AS number, pages, url, canonical, title
                  FROM (SELECT *, count(*) OVER same AS pages, min(url) OVER same AS first,
                               sum(indexable) OVER same AS rivals
                        FROM bodies WINDOW same AS (PARTITION BY hash))
                  WHERE rivals > 1 ORDER BY number, url)")
      .for_each_row(visit);
}

Finding describe_duplicate(Cells row) {
  return {.target = cell_text(row[4]),
          .problem = "(identical)",
          .page = cell_text(row[2]),
          .group = std::get<int64_t>(row[0])};
}

}  // namespace

Report duplicates() {
  return {
      .name = "duplicates",
      .title = "Duplicate pages",
      .explanation = "Several URLs give the very same page. Redirect them to one, or name one as canonical.",
      .columns =
          {{"group", CellType::integer}, {"pages", CellType::integer}, {"url"}, {"canonical"}, {"title"}},
      .find = find_duplicates,
      .describe = describe_duplicate};
}

}  // namespace weft::reports
