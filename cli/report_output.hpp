#pragma once

#include "cli/command.hpp"
#include "cli/index_progress.hpp"
#include "reports/summary/text_summary.hpp"

// What `weft audit` and `weft report` share.
namespace weft::cli {

// `own`, followed by --html, --ignore and --internal.
std::vector<Parameter> with_report_parameters(std::vector<Parameter> own);

// Throws UsageError for a pattern that is not valid, or an --html file that can't be written.
void check_report_arguments(const Arguments& arguments);

// A crawl's records under the filter of the arguments. If standard error is a terminal, a bar there shows how
// far a report has come.
class ReportInput {
 public:
  ReportInput(Shards shards, const Arguments& arguments);

  const reports::Source& source() const { return source_; }
  // Call it before printing anything.
  void hide_progress() { bar_.reset(); }

 private:
  std::optional<IndexProgress> bar_;
  reports::Source source_;
};

reports::Terminal standard_output();

// Writes the file that --html names, if it is given.
void write_html(const reports::Audit& audit, const Arguments& arguments);

// Runs every report.
std::unique_ptr<reports::Audit> audit_of(Shards shards, const Arguments& arguments);

// Prints the summary, and writes any --html file. `directories` is how to name the crawl in a later command,
// or is empty if it is not kept.
void present(const reports::Audit& audit, const Arguments& arguments,
             const std::vector<std::string>& directories);

}  // namespace weft::cli
