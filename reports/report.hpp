#pragma once

#include <string>
#include <vector>

#include "reports/source.hpp"
#include "store/export/row.hpp"

// Site reports: see docs/reports.md. Whatever grows with the crawl is kept in temporary files. A table
// there is filled in the order of its key, since rows in any other order each rewrite a page of a large
// table.
namespace weft::reports {

// In the order that a summary lists them. Only an error fails an audit.
enum class Severity : uint8_t { error, warning, advice, unknown };
inline constexpr auto severity_names =
    std::to_array<std::string_view>({"error", "warning", "advice", "unknown"});
constexpr std::string_view name(Severity value) { return severity_names[static_cast<size_t>(value)]; }

// What a report's findings are counted in.
enum class Unit : uint8_t {
  page,    // Each row is about one page.
  target,  // A row is one use of a URL, and a URL counts once however often it is used.
  link,    // The same, but the URL may be another site's concern, so Filter::internal applies.
};

// One row of a report, as a summary words it. Any part may be empty, and any may hold crawled text.
struct Finding {
  std::string target;   // What is at fault: a URL, or a text such as a repeated title.
  std::string problem;  // Such as "404 Not Found".
  std::string page;     // Where to mend it.
  std::string note;     // What helps to find it on that page, such as a link's text.
  std::string kind;     // One of a few names by which a summary breaks down its count.
  // Findings with the same target and problem belong together. If this is set, it decides instead.
  int64_t group = 0;
};

struct Report {
  std::string_view name;
  std::string_view title;        // A heading, such as "Broken links".
  std::string_view explanation;  // What the findings mean, for a reader who does not know Weft.
  Severity severity = Severity::advice;
  std::vector<Column> columns;  // One of them is `url`.
  // Visits each row, before any filter. Throws UsageError if the crawl lacks what the report needs.
  void (*find)(const Source& source, const RowVisitor& visit);
  Finding (*describe)(Cells row);
  Unit unit = Unit::page;

  // Visits each row that the source's filter lets through. Throws as `find` does.
  void run(const Source& source, const RowVisitor& visit) const;
};

Report broken_links();
Report unchecked_links();
Report canonicals();
Report hreflang();
Report mixed_content();
Report missing_h1();
Report slow_pages();
Report large_pages();
Report redirects();
Report duplicates();
Report near_duplicates();
Report titles();
Report descriptions();
Report missing_alt();
Report orphans();
Report sitemaps();

// In order of severity.
std::vector<Report> all_reports();

// Visits the pages of which is_document() holds, except not-found pages and those that the filter ignores.
void scan_documents(const Source& source, const std::function<void(const Page&)>& visit,
                    std::string_view step = "Reading records");
// The same, for those of which is_indexable() holds too.
void scan_indexable(const Source& source, const std::function<void(const Page&)>& visit,
                    std::string_view step = "Reading records");

// A cell's text or number, or nothing for null.
std::string cell_text(const Cell& cell);

}  // namespace weft::reports
