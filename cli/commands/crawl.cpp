#include "cli/run_crawl.hpp"
#include "cli/seed_arguments.hpp"

namespace weft::cli {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 4> short_forms = {
    {{"--depth", "scope.max_depth"},
     {"--max-pages", "scope.max_pages"},
     {"--scope", "scope.mode"},
     {"--delay", "politeness.delay"}}};

int crawl(const Arguments& arguments) {
  ConfigSources sources{arguments.text("--config"), arguments.list("--set")};
  for (const auto& [flag, key] : short_forms) {
    if (arguments.has(flag)) sources.flags.emplace_back(flag, std::string(key) + "=" + arguments.text(flag));
  }
  Config config = load_config(sources, warn);
  if (arguments.has("--output")) config.settings.output = arguments.text("--output");
  if (arguments.has("URL") || arguments.has("--seeds")) config.seeds = seeds_from(arguments);

  const SignalGuard signals;
  Crawl made(config);
  config = {};  // Frees the seeds, which may be many and are on disk now.
  return run_crawl(made, signals);
}

}  // namespace

Command crawl_command() {
  return {
      "crawl",
      "Crawl from some seeds into a new directory",
      {{.name = "URL", .help = "A seed; seeds given here replace the config's", .repeated = true},
       {.name = "--config", .value = "FILE", .help = "Settings in TOML; flags beat the file", .letter = 'c'},
       seeds_parameter(),
       {.name = "--output",
        .value = "DIR",
        .help = "Where the crawl is kept (default: crawl)",
        .letter = 'o'},
       {.name = "--depth", .value = "N", .help = "Follow at most N links from a seed"},
       {.name = "--max-pages", .value = "N", .help = "Stop after N pages"},
       {.name = "--scope", .value = "MODE", .help = "How far to go: prefix, host, site (default) or any"},
       {.name = "--delay", .value = "DURATION", .help = "The wait between requests to a host (default: 1s)"},
       set_parameter()},
      crawl};
}

}  // namespace weft::cli
