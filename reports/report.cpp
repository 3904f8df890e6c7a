#include "reports/report.hpp"

#include "core/url.hpp"
#include "reports/site_survey.hpp"
#include "store/export/row_text.hpp"

namespace weft::reports {

void Report::run(const Source& source, const RowVisitor& visit) const {
  const auto url_column = std::ranges::find(columns, "url", &Column::name) - columns.begin();
  const SiteSurvey* const own_only =
      unit == Unit::link && source.filter().internal ? &source.survey() : nullptr;
  find(source, [&](Cells row) {
    const std::string_view url = text_of(row[url_column]).value_or("");
    if (source.ignores(url)) return;
    // A link that is no URL is a fault of the site's own.
    const auto parsed = own_only != nullptr ? Url::parse(url) : std::nullopt;
    if (!parsed || own_only->is_own(parsed->str())) visit(row);
  });
}

std::vector<Report> all_reports() {
  return {broken_links(),    canonicals(), hreflang(),    mixed_content(),  sitemaps(),    titles(),
          descriptions(),    missing_h1(), missing_alt(), slow_pages(),     large_pages(), duplicates(),
          near_duplicates(), orphans(),    redirects(),   unchecked_links()};
}

void scan_documents(const Source& source, const std::function<void(const Page&)>& visit,
                    std::string_view step) {
  const NotFoundPages& not_found = source.survey().not_found_pages();
  source.scan(
      [&](const Record& record) {
        const Page& page = record.page;
        if (record.kind == RecordKind::page && is_document(page) && !source.ignores(page.url) &&
            not_found.nature_of(page) != PageNature::not_found)
          visit(page);
      },
      step);
}

void scan_indexable(const Source& source, const std::function<void(const Page&)>& visit,
                    std::string_view step) {
  scan_documents(
      source,
      [&](const Page& page) {
        if (is_indexable(page)) visit(page);
      },
      step);
}

std::string cell_text(const Cell& cell) {
  const auto text = text_of(cell);
  return text ? std::string(*text) : display_text(cell);
}

}  // namespace weft::reports
