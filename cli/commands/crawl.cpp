#include "cli/run_crawl.hpp"
#include "cli/seed_arguments.hpp"
#include "cli/setting_flags.hpp"

namespace weft::cli {
namespace {

int crawl(const Arguments& arguments) {
  Config config =
      load_config({arguments.text("--config"), arguments.list("--set"), setting_flags(arguments)}, warn);
  if (arguments.has("--output")) config.settings.output = output_directory(arguments);
  if (arguments.has("URL") || arguments.has("--seeds")) config.seeds = seeds_from(arguments);

  const SignalGuard signals;
  Crawl made(config);
  config = {};  // Frees the seeds, which may be many and are on disk now.
  return run_crawl(made, signals);
}

}  // namespace

Command crawl_command() {
  return {"crawl", "Crawl from some seeds into a new directory",
          with_setting_parameters(
              {{.name = "URL", .help = "A seed; seeds given here replace the config's", .repeated = true},
               {.name = "--config",
                .value = "FILE",
                .help = "Settings in TOML; flags beat the file",
                .letter = 'c'},
               seeds_parameter(),
               {.name = "--output",
                .value = "DIR",
                .help = "Where the crawl is kept (default: crawl)",
                .letter = 'o'}}),
          crawl};
}

}  // namespace weft::cli
