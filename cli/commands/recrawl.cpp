#include "cli/run_crawl.hpp"
#include "cli/setting_flags.hpp"
#include "core/error.hpp"

namespace weft::cli {
namespace {

int recrawl(const Arguments& arguments) {
  const auto older_than = parse_duration(arguments.text("--older-than", "0"));
  if (!older_than) throw UsageError("--older-than takes a duration, such as 90m, 12h or 7d");
  const SignalGuard signals;
  Crawl crawl = reopen_crawl(arguments);
  crawl.recrawl(*older_than);
  return run_crawl(crawl, signals);
}

}  // namespace

Command recrawl_command() {
  return {"recrawl", "Fetch a crawl's pages again, if they have changed",
          with_setting_parameters({{.name = "DIR", .help = "The crawl", .required = true},
                                   {.name = "--older-than",
                                    .value = "DURATION",
                                    .help = "Only the pages fetched longer ago than this"}}),
          recrawl};
}

}  // namespace weft::cli
