#pragma once

#include "reports/report.hpp"
#include "reports/site_survey.hpp"
#include "store/export/bulk_database.hpp"

namespace weft::reports {

// The findings of one report that share a target.
struct Entry {
  struct Place {
    std::string page;
    std::string note;
  };

  std::string target;         // See Finding. It is empty where a problem needs none, as "missing" for titles.
  std::string problem;        // It is empty if the report's title says it all.
  uint64_t pages = 0;         // How many different pages have it. A seed or a redirect is on none.
  std::vector<Place> places;  // The first of those pages.
};

// What one report found.
struct Section {
  Report report;
  uint64_t rows = 0;
  uint64_t entries = 0;
  std::string not_run;  // Why the crawl lacks what the report needs, if it does.
  // How many entries there are of each Finding::kind, the commonest first. It is empty if they have none.
  std::vector<std::pair<std::string, uint64_t>> kinds;

  // The figure for a heading: pages or URLs, as the report's unit says.
  uint64_t count() const { return report.unit == Unit::page ? rows : entries; }
};

// A stretch of a list, counted from 0.
struct Range {
  uint64_t first = 0;
  uint64_t count = INT64_MAX;
};

// The results of all reports. They are kept in a temporary file, so memory stays level, and any stretch of
// them is quick to read. It does not use the source once it is made. One thread at a time may use it.
class Audit {
 public:
  // Runs every report, which takes about a minute for a million pages. Throws Error.
  explicit Audit(const Source& source, std::vector<Report> reports = all_reports());

  const Subject& subject() const { return subject_; }
  const Filter& filter() const { return filter_; }
  // One for each report, in order of severity, with those that found nothing too.
  const std::vector<Section>& sections() const { return sections_; }
  // Returns null if no report has this name.
  const Section* section(std::string_view name) const;
  bool has_errors() const;

  // The entries with the most pages come first. Each gets up to `most_places` places.
  std::vector<Entry> entries(const Section& section, Range range, uint64_t most_places) const;
  // The places of the entry with this index, from the same order.
  std::vector<Entry::Place> places(const Section& section, uint64_t entry, Range range) const;
  // Visits rows as `weft report DIR NAME` gives them, with the report's columns.
  void rows(const Section& section, Range range, const RowVisitor& visit) const;

 private:
  void fill(Section& section, const Source& source);

  mutable BulkDatabase database_;
  Subject subject_;
  Filter filter_;
  std::vector<Section> sections_;
};

}  // namespace weft::reports
