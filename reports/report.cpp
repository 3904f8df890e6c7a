#include "reports/report.hpp"

#include "core/url.hpp"
#include "parser/body_kind.hpp"
#include "store/export/row_text.hpp"

namespace weft::reports {
namespace {

bool is_document(const Page& page) {
  if (page.outcome != Outcome::ok || !page.bytes) return false;
  if (page.purpose != Purpose::page && page.purpose != Purpose::domain_root) return false;
  return is_html_page(page);
}

}  // namespace

void Report::run(const Source& source, const RowVisitor& visit) const {
  const auto url_column = std::ranges::find(columns, "url", &Column::name) - columns.begin();
  const bool own_only = lists_other_sites && source.is_internal_only();
  if (own_only) source.learn_own_hosts();
  find(source, [&](Cells row) {
    const std::string_view url = text_of(row[url_column]).value_or("");
    if (source.ignores(url)) return;
    // A link that is no URL is a fault of the site's own.
    const auto parsed = own_only ? Url::parse(url) : std::nullopt;
    if (!parsed || source.is_own(parsed->str())) visit(row);
  });
}

std::vector<Report> all_reports() {
  return {broken_links(), sitemaps(),        titles(),  descriptions(), missing_alt(),
          duplicates(),   near_duplicates(), orphans(), redirects()};
}

std::string cell_text(const Cell& cell) {
  const auto text = text_of(cell);
  return text ? std::string(*text) : display_text(cell);
}

void scan_documents(const Source& source, const std::function<void(const Page&)>& visit,
                    std::string_view step) {
  source.scan(
      [&](const Record& record) {
        if (record.kind == RecordKind::page && is_document(record.page) && !source.ignores(record.page.url))
          visit(record.page);
      },
      step);
}

}  // namespace weft::reports
