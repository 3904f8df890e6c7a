#pragma once

#include <string>
#include <vector>

#include "store/export/row.hpp"
#include "store/export/selection.hpp"

// Site reports: see docs/reports.md. Whatever grows with the crawl is kept in a temporary database.
namespace weft::reports {

struct Report {
  std::string_view name;
  std::vector<Column> columns;
  // Visits each finding. Throws UsageError if the crawl lacks what the report needs.
  void (*run)(Shards shards, const RowVisitor& visit);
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

std::vector<Report> all_reports();

// Visits the pages that were read as HTML for their own sake: no error pages, requisites or link checks.
void scan_documents(Shards shards, const std::function<void(const Page&)>& visit);

}  // namespace weft::reports
