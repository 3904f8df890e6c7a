#include "cli/report_output.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>

#include <fstream>

#include "cli/styled_output.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "reports/summary/html_summary.hpp"
#include "store/io/file.hpp"

namespace weft::cli {
namespace {

reports::Filter report_filter(const Arguments& arguments) {
  return {arguments.list("--ignore"), arguments.has("--internal")};
}

std::string how_to_see_all(const std::vector<std::string>& directories) {
  if (directories.empty()) return "To see everything, add --html FILE, or -o DIR and then use `weft report`.";
  std::string command = "weft report";
  for (const std::string& directory : directories) command += ' ' + shell_quoted(directory);
  return fmt::format("To see all of a [NAME]: {} NAME", command);
}

}  // namespace

std::vector<Parameter> with_report_parameters(std::vector<Parameter> own) {
  own.push_back({.name = "--html", .value = "FILE", .help = "Also write the findings as one web page"});
  own.push_back({.name = "--ignore",
                 .value = "RE",
                 .help = "Leave out the URLs that match this pattern",
                 .repeated = true});
  own.push_back({.name = "--internal", .help = "Leave out the links to other sites"});
  return own;
}

void check_report_arguments(const Arguments& arguments) {
  const reports::Source compiled({}, {}, report_filter(arguments));
  if (!arguments.has("--html")) return;
  const std::string typed = arguments.text("--html");
  if (typed.empty() || typed == "-") throw UsageError("--html takes the name of a file");
  const std::filesystem::path file = std::filesystem::absolute(typed);
  std::error_code missing;
  if (is_directory(file, missing))
    throw UsageError(fmt::format("--html {} is a directory", printable(typed)));
  // The crawl's own directory is yet to be made.
  const bool is_in_output =
      arguments.has("--output") &&
      (std::filesystem::absolute(arguments.text("--output")) / file.filename()).lexically_normal() ==
          file.lexically_normal();
  if (!is_in_output && !may_write(exists(file, missing) ? file : file.parent_path()))
    throw UsageError(
        fmt::format("can't write --html {}: its directory is missing, or it is read-only", printable(typed)));
}

ReportInput::ReportInput(Shards shards, const Arguments& arguments)
    : source_(
          shards,
          [this](std::string_view step, uint64_t done, uint64_t total) {
            if (bar_) bar_->show({step, done, total});
          },
          report_filter(arguments)) {
  if (isatty(STDERR_FILENO) != 0) bar_.emplace();
}

reports::Terminal standard_output() {
  reports::Terminal terminal{.is_styled = output_is_styled()};
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
    terminal.columns = size.ws_col;
  return terminal;
}

void write_html(const reports::Audit& audit, const Arguments& arguments) {
  if (!arguments.has("--html")) return;
  const std::string html = reports::html_summary(audit);
  std::ofstream file(arguments.text("--html"), std::ios::binary);
  if (!(file << html).flush())
    throw Error(fmt::format("can't write {}: {}", printable(arguments.text("--html")),
                            std::generic_category().message(errno)));
}

std::unique_ptr<reports::Audit> audit_of(Shards shards, const Arguments& arguments) {
  return std::make_unique<reports::Audit>(ReportInput(shards, arguments).source());
}

void present(const reports::Audit& audit, const Arguments& arguments,
             const std::vector<std::string>& directories) {
  write_html(audit, arguments);
  reports::print_summary(audit, standard_output(),
                         arguments.has("--html") ? "The details are in " + arguments.text("--html")
                                                 : how_to_see_all(directories));
}

}  // namespace weft::cli
