#include "reports/report.hpp"
#include "store/export/bulk_database.hpp"

namespace weft::reports {
namespace {

template <std::string_view Content::*field>
void find_missing_or_repeated(const Source& source, const RowVisitor& visit) {
  BulkDatabase database;
  database.execute("CREATE TABLE texts (url, text)");
  Statement add = database.prepare("INSERT INTO texts VALUES (?, ?)");
  scan_indexable(source, [&](const Page& page) { add.run(page.url, text_cell(page.content.*field)); });
  database.prepare("SELECT 'missing', NULL, url, NULL FROM texts WHERE text IS NULL ORDER BY url")
      .for_each_row(visit);
  database
      .prepare(R"(SELECT 'repeated', pages, url, text
                  FROM (SELECT *, count(*) OVER (PARTITION BY text) AS pages FROM texts WHERE text IS NOT NULL)
                  WHERE pages > 1 ORDER BY pages DESC, text, url)")
      .for_each_row(visit);
}

void find_missing_alt(const Source& source, const RowVisitor& visit) {
  scan_documents(source, [&](const Page& page) {
    std::vector<std::string_view> urls;
    for (const Image& image : page.content.images) {
      if (!image.alt && !image.from_meta) urls.push_back(image.url);
    }
    std::sort(urls.begin(), urls.end());
    urls.erase(std::unique(urls.begin(), urls.end()), urls.end());
    for (const std::string_view url : urls) visit(std::to_array<Cell>({page.url, url}));
  });
}

void find_missing_h1(const Source& source, const RowVisitor& visit) {
  scan_indexable(source, [&](const Page& page) {
    if (std::ranges::count(page.content.headings, 1, &Heading::level) == 0)
      visit(std::to_array<Cell>({page.url, text_cell(page.content.title)}));
  });
}

Finding describe_missing_h1(Cells row) { return {.problem = "no h1 element", .page = cell_text(row[0])}; }

std::vector<Column> text_columns(std::string_view field) {
  return {{"problem"}, {"pages", CellType::integer}, {"url"}, {field}};
}

Finding describe_text(Cells row) {
  const std::string problem = cell_text(row[0]);
  return {.target = cell_text(row[3]),
          .problem = problem == "missing" ? "missing or empty" : "(repeated)",
          .page = cell_text(row[2])};
}

Finding describe_missing_alt(Cells row) { return {.target = cell_text(row[1]), .page = cell_text(row[0])}; }

}  // namespace

Report titles() {
  return {
      .name = "titles",
      .title = "Missing or repeated titles",
      .explanation = "A title names its page in tabs, bookmarks and search results, so each needs its own.",
      .columns = text_columns("title"),
      .find = find_missing_or_repeated<&Content::title>,
      .describe = describe_text};
}

Report descriptions() {
  return {.name = "descriptions",
          .title = "Missing or repeated descriptions",
          .explanation = "Search engines show a page's meta description below its title.",
          .columns = text_columns("description"),
          .find = find_missing_or_repeated<&Content::description>,
          .describe = describe_text};
}

Report missing_h1() {
  return {.name = "h1",
          .title = "Missing top headings",
          .explanation = "An h1 element tells screen readers and search engines what a page is about.",
          .columns = {{"url"}, {"title"}},
          .find = find_missing_h1,
          .describe = describe_missing_h1};
}

Report missing_alt() {
  return {
      .name = "alt",
      .title = "Images without alt text",
      .explanation = "Screen readers read an image's alt attribute aloud. A decoration needs an empty one.",
      .columns = {{"page"}, {"url"}},
      .find = find_missing_alt,
      .describe = describe_missing_alt,
      .unit = Unit::target};
}

}  // namespace weft::reports
