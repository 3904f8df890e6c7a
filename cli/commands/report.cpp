#include "reports/report.hpp"

#include <fmt/format.h>

#include "cli/report_output.hpp"
#include "cli/shard_set.hpp"
#include "core/ascii.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "reports/summary/wording.hpp"
#include "store/export/row_writer.hpp"

namespace weft::cli {
namespace {

RowFormat row_format(const std::string& name) {
  if (name == "jsonl") return RowFormat::jsonl;
  return name == "csv" ? RowFormat::csv : RowFormat::table;
}

// Returns how many there are.
uint64_t print_rows(const reports::Report& report, ReportInput& input, RowFormat format) {
  RowWriter writer(stdout, format, report.columns);
  uint64_t count = 0;
  report.run(input.source(), [&](Cells cells) {
    input.hide_progress();
    writer.write(cells);
    ++count;
  });
  input.hide_progress();
  writer.finish();
  return count;
}

// One link in a site's menu makes a row for every page, so a terminal gets an entry for each URL instead.
uint64_t print_by_target(const reports::Report& report, ReportInput& input) {
  const reports::Audit audit(input.source(), {report});
  input.hide_progress();
  const reports::Section& section = audit.sections().front();
  reports::print_entries(audit, section, standard_output());
  if (section.rows > section.entries)
    fmt::print(stderr, "--format csv or jsonl gives all {} that use these URLs.\n",
               counted(section.rows, "place"));
  return section.entries;
}

void tell_if_unfinished(Shards shards) {
  uint64_t queued = 0;
  for (const CrawlReader& shard : shards) queued += shard.status().totals.queued;
  if (queued != 0)
    fmt::print(stderr, "The crawl is unfinished, with {} queued, so this may change.\n", with_commas(queued));
}

// Returns whether it found anything.
bool print_report(const reports::Report& report, Shards shards, const Arguments& arguments) {
  const RowFormat format = row_format(arguments.text("--format"));
  const bool lists_referrers = report.name == "broken" || report.name == "unchecked";
  ReportInput input(shards, arguments);
  if (arguments.has("--html")) write_html(reports::Audit(input.source(), {report}), arguments);
  const uint64_t count = format == RowFormat::table && lists_referrers ? print_by_target(report, input)
                                                                       : print_rows(report, input, format);
  if (format == RowFormat::table)
    fmt::print(stderr, "{}.\n", count == 0 ? "No findings" : counted(count, "finding"));
  tell_if_unfinished(shards);
  return count != 0;
}

std::vector<std::string> report_names() {
  std::vector<std::string> names;
  for (const reports::Report& report : reports::all_reports()) names.emplace_back(report.name);
  return names;
}

// REPORT is optional, so the command line leaves it at the end of the directories.
std::optional<reports::Report> take_report(std::vector<std::string>& words) {
  if (words.size() == 1) return std::nullopt;
  for (reports::Report& report : reports::all_reports()) {
    if (!ascii::iequals(report.name, words.back())) continue;
    words.pop_back();
    return std::move(report);
  }
  if (std::error_code missing; std::filesystem::is_directory(words.back(), missing)) return std::nullopt;
  throw UsageError(
      fmt::format("REPORT is one of {}, not '{}'", fmt::join(report_names(), ", "), words.back()));
}

// Returns whether anything is broken.
bool print_all_reports(Shards shards, const Arguments& arguments) {
  if (row_format(arguments.text("--format")) != RowFormat::table)
    throw UsageError("--format needs the name of a report, as in `weft report DIR broken --format csv`");
  const auto audit = audit_of(shards, arguments);
  present(*audit, arguments, arguments.list("DIR"));
  return audit->has_errors();
}

int run_report(const Arguments& arguments) {
  check_report_arguments(arguments);
  std::vector<std::string> directories = arguments.list("DIR");
  const auto report = take_report(directories);
  const std::vector<CrawlReader> shards = open_shards(directories);
  warn_of_shard_set(directories);
  const bool found = report ? print_report(*report, shards, arguments) : print_all_reports(shards, arguments);
  return arguments.has("--fail") && found ? 1 : 0;
}

}  // namespace

Command report_command() {
  return {
      "report", "List a site's broken links, redirects, duplicates and other faults",
      with_report_parameters(
          {{.name = "DIR", .help = "The crawl, or each of its shards", .required = true, .repeated = true},
           {.name = "REPORT",
            .help = "What to look for; a summary of them all by default",
            .choices = report_names()},
           {.name = "--format",
            .value = "FORMAT",
            .help = "A table by default",
            .choices = {"table", "jsonl", "csv"}},
           {.name = "--fail",
            .help = "Exit with status 1 if the report finds anything, or the summary a broken link"}}),
      run_report};
}

}  // namespace weft::cli
