#include <fmt/core.h>

#include "core/special_urls.hpp"
#include "reports/report.hpp"
#include "reports/responses.hpp"
#include "store/export/bulk_database.hpp"
#include "store/export/row_text.hpp"

namespace weft::reports {
namespace {

std::string json_list(const std::vector<std::string>& urls) {
  std::string list;
  for (const std::string& url : urls) {
    list += list.empty() ? '[' : ',';
    append_json_string(url, list);
  }
  return list + ']';
}

// No link leads to a decoy, and it is only Weft that sends a folder's "index.html" on to its directory.
bool is_made_up(const Page& redirect) {
  return is_decoy(redirect.url) ||
         (is_folder_url(redirect.url) && redirect.redirect_to.size() < redirect.url.size());
}

void list_redirects(const Source& source, const RowVisitor& visit) {
  BulkDatabase database;
  Responses& responses = source.responses();
  database.execute("CREATE TABLE redirects (url, status)");
  Statement add = database.prepare("INSERT INTO redirects VALUES (?, ?)");
  source.scan([&](const Record& record) {
    if (record.kind == RecordKind::page && !record.page.redirect_to.empty() && !is_made_up(record.page))
      add.run(record.page.url, status_cell(record.page.status));
  });
  database.prepare("SELECT * FROM redirects ORDER BY url").for_each_row([&](Cells row) {
    const RedirectChain chain = responses.follow(std::get<std::string_view>(row[0]));
    const std::string urls = json_list(chain.urls);
    visit(std::to_array<Cell>({row[0], row[1], int64_t{std::ssize(chain.urls) - 1},
                               text_cell(chain.urls.back()), status_cell(chain.status), chain.outcome_cell(),
                               JsonText{urls}}));
  });
}

Finding describe_redirect(Cells row) {
  const int64_t hops = std::get<int64_t>(row[2]);
  return {cell_text(row[0]), fmt::format("{} to {}{}", cell_text(row[1]), cell_text(row[3]),
                                         hops > 1 ? fmt::format(", in {} hops", hops) : "")};
}

}  // namespace

Report redirects() {
  return {.name = "redirects",
          .title = "Redirects",
          .explanation = "Each redirect costs a visitor a request. A link can name the final URL instead.",
          .columns = {{"url"},
                      {"status", CellType::integer},
                      {"hops", CellType::integer},
                      {"final_url"},
                      {"final_status", CellType::integer},
                      {"outcome"},
                      {"chain", CellType::json}},
          .find = list_redirects,
          .describe = describe_redirect,
          .unit = Unit::link};
}

}  // namespace weft::reports
