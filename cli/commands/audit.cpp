#include <fmt/core.h>

#include "cli/report_output.hpp"
#include "cli/seed_arguments.hpp"
#include "cli/setting_flags.hpp"
#include "cli/temporary_directory.hpp"
#include "cli/totals_text.hpp"
#include "core/text.hpp"
#include "engine/config/value.hpp"

namespace weft::cli {
namespace {

Config audit_config(const Arguments& arguments) {
  // Somebody is waiting for an audit, so it gives up on a failing host sooner than a crawl does.
  ConfigSources sources{.flags = {{"audit", "scope.check_links=true"}},
                        .defaults = {"scope.requisites=true", "fetch.retries=2", "fetch.retry_delay=1s",
                                     "fetch.max_outage=30s"}};
  // What is not to be reported need not be requested, unless it may lead to more of the site.
  for (const std::string& pattern : arguments.list("--ignore"))
    sources.flags.emplace_back("--ignore", "scope.exclude_outside=" + config::to_toml(pattern));
  if (arguments.has("--internal")) sources.flags.emplace_back("--internal", "scope.exclude_outside=^http");
  return new_crawl_config(arguments, std::move(sources));
}

// Returns the exit status that `weft crawl` would have.
int crawl_for_audit(Config config, bool is_kept) {
  const SignalGuard signals;
  Crawl crawl(config);
  config = {};  // Frees the seeds, which may be many and are on disk now.
  const CrawlSummary summary = run_with_progress(crawl, signals);
  if (summary.ending != Ending::finished) fmt::print(stderr, "{}\n", printable(summary.explanation));
  // Most notes say how to resume, but a login that does not work spoils any audit.
  if (is_kept || summary.ending != Ending::finished || !crawl.settings().login_hosts.empty())
    std::fputs(notes_text(summary.notes).c_str(), stderr);
  return signals.exit_status(summary);
}

int run_audit(const Arguments& arguments) {
  check_report_arguments(arguments);
  Config config = audit_config(arguments);
  std::optional<TemporaryDirectory> scratch;
  if (!arguments.has("--output")) config.settings.output = scratch.emplace("weft-audit").path();
  const std::string directory = config.settings.output;
  const int status = crawl_for_audit(std::move(config), !scratch);
  const auto audit = audit_of(open_shards({directory}), arguments);
  scratch.reset();  // Printing ends the process at once if the output is closed.
  present(*audit, arguments, arguments.list("--output"));
  return status == 0 && audit->has_errors() ? 1 : status;
}

}  // namespace

Command audit_command() {
  return {"audit", "Check a site or a folder for broken links and other faults",
          with_setting_parameters(with_report_parameters(
              {{.name = "URL", .help = "The site, or a folder of HTML files", .repeated = true},
               config_parameter(),
               seeds_parameter(),
               {.name = "--output",
                .value = "DIR",
                .help = "Keep the crawl here, for `weft report`",
                .letter = 'o'}})),
          run_audit};
}

}  // namespace weft::cli
