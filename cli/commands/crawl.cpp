#include "cli/run_crawl.hpp"
#include "cli/seed_arguments.hpp"
#include "cli/setting_flags.hpp"

namespace weft::cli {
namespace {

int crawl(const Arguments& arguments) {
  Config config = new_crawl_config(arguments);
  const SignalGuard signals;
  Crawl made(config);
  config = {};  // Frees the seeds, which may be many and are on disk now.
  return run_crawl(made, signals);
}

}  // namespace

Command crawl_command() {
  return {"crawl", "Crawl from some seeds into a new directory",
          with_setting_parameters(
              {{.name = "URL",
                .help = "A seed, or a folder of HTML files; seeds given here replace the config's",
                .repeated = true},
               config_parameter(),
               seeds_parameter(),
               {.name = "--output",
                .value = "DIR",
                .help = "Where the crawl is kept (default: crawl)",
                .letter = 'o'}}),
          crawl};
}

}  // namespace weft::cli
