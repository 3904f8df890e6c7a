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

// One row of a report, as a summary words it. Any part may be empty, and any may hold crawled text.
struct Finding {
  std::string target;   // What is at fault: a URL, or a text such as a repeated title.
  std::string problem;  // Such as "404 Not Found".
  std::string page;     // Where to mend it.
  std::string note;     // What helps to find it on that page, such as a link's text.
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
  bool lists_other_sites = false;  // Whether Filter::internal applies to it.

  // Visits each row that the source's filter lets through. Throws as `find` does.
  void run(const Source& source, const RowVisitor& visit) const;
};

Report broken_links();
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

// Visits the pages that were read as HTML for their own sake: no error pages, requisites or link checks, and
// none that the filter ignores.
void scan_documents(const Source& source, const std::function<void(const Page&)>& visit,
                    std::string_view step = "Reading records");

// A cell's text or number, or nothing for null.
std::string cell_text(const Cell& cell);

}  // namespace weft::reports
