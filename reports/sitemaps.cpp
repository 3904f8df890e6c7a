#include "reports/links/verdict.hpp"
#include "reports/report.hpp"

namespace weft::reports {
namespace {

void list_faulty_sitemaps(const Source& source, const RowVisitor& visit) {
  source.scan([&](const Record& record) {
    const Page& page = record.page;
    if (record.kind != RecordKind::sitemap || page.is_sound()) return;
    visit(std::to_array<Cell>({page.url, status_cell(page.status), name(page.outcome),
                               int64_t{std::ssize(page.content.links)}, text_cell(page.error)}));
  });
}

Finding describe_sitemap(Cells row) {
  const std::string error = cell_text(row[4]);
  const auto* const status = std::get_if<int64_t>(&row[1]);
  return {cell_text(row[0]), error.empty() && status != nullptr ? status_words(*status) : error};
}

}  // namespace

Report sitemaps() {
  return {.name = "sitemaps",
          .title = "Faulty sitemaps",
          .explanation = "These sitemaps could not be fetched, or read to their end.",
          .severity = Severity::warning,
          .columns =
              {{"url"}, {"status", CellType::integer}, {"outcome"}, {"pages", CellType::integer}, {"error"}},
          .find = list_faulty_sitemaps,
          .describe = describe_sitemap,
          .unit = Unit::link};
}

}  // namespace weft::reports
