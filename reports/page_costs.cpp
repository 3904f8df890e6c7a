// The reports of pages that keep a visitor waiting.

#include <fmt/core.h>

#include "parser/body_kind.hpp"
#include "reports/report.hpp"
#include "store/export/bulk_database.hpp"

namespace weft::reports {
namespace {

constexpr int64_t longest_quick_page_ms = 1000;
constexpr int64_t largest_ordinary_page_bytes = 1'000'000;

int64_t time_taken(const Page& page) { return page.elapsed_ms; }
int64_t size_read(const Page& page) { return static_cast<int64_t>(page.bytes.value_or(0)); }

// Lists the costliest first. The pages that passed a limit of the crawler's count too.
template <int64_t (*cost_of)(const Page&), int64_t most>
void find_costly_pages(const Source& source, const RowVisitor& visit) {
  BulkDatabase database;
  database.execute("CREATE TABLE costs (url, cost)");
  Statement add = database.prepare("INSERT INTO costs VALUES (?, ?)");
  source.scan([&](const Record& record) {
    const Page& page = record.page;
    if (record.kind == RecordKind::page && cost_of(page) > most && page.purpose == Purpose::page &&
        page.status / 100 == 2 && is_html_page(page))
      add.run(page.url, cost_of(page));
  });
  database.prepare("SELECT url, cost FROM costs ORDER BY cost DESC, url").for_each_row(visit);
}

Finding describe_slow_page(Cells row) {
  return {cell_text(row[0]), fmt::format("{:.1f} s", static_cast<double>(std::get<int64_t>(row[1])) / 1e3)};
}

Finding describe_large_page(Cells row) {
  return {cell_text(row[0]), fmt::format("{:.1f} MB", static_cast<double>(std::get<int64_t>(row[1])) / 1e6)};
}

}  // namespace

Report slow_pages() {
  return {
      .name = "slow",
      .title = "Slow pages",
      .explanation = "The HTML alone took more than a second to arrive, the one time that it was measured.",
      .columns = {{"url"}, {"elapsed_ms", CellType::integer}},
      .find = find_costly_pages<time_taken, longest_quick_page_ms>,
      .describe = describe_slow_page};
}

Report large_pages() {
  return {.name = "oversized",
          .title = "Oversized pages",
          .explanation = "The HTML alone is over 1 MB before compression.",
          .columns = {{"url"}, {"bytes", CellType::integer}},
          .find = find_costly_pages<size_read, largest_ordinary_page_bytes>,
          .describe = describe_large_page};
}

}  // namespace weft::reports
