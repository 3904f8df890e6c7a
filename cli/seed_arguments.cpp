#include "cli/seed_arguments.hpp"

#include <fmt/core.h>

#include "cli/setting_flags.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/config/value.hpp"

namespace weft::cli {
namespace {

// A bare "example.com" means the site, even if an earlier crawl has left a folder of that name.
bool names_folder(const std::string& typed) {
  std::error_code missing;
  return (!parse_seed(typed) || typed.find('/') != std::string::npos) &&
         std::filesystem::is_directory(typed, missing);
}

Seed seed_from_argument(const std::string& typed) {
  std::error_code missing;
  if (std::filesystem::is_regular_file(typed, missing)) {
    throw UsageError(
        printable(typed) + " is a file. Give a list of seeds with --seeds and a config with -c; " +
        "for a page on disk, give its folder; for the site of that name, write https:// before it");
  }
  if (names_folder(typed))
    throw UsageError(printable(typed) +
                     " is a folder, which only `weft crawl` and `weft audit` take as a seed");
  if (!parse_seed(typed) && (typed.starts_with("./") || typed.starts_with("../") || typed.starts_with('/')))
    throw UsageError(
        fmt::format("'{}' is not a URL or a domain, and there is no such folder", printable(typed)));
  Seed seed = require_seed(typed, warn);
  if (std::filesystem::is_directory(typed, missing))
    warn(fmt::format("{0} is taken for the site of that name. For the folder, write ./{0}", typed));
  return seed;
}

SeedList read_seed_arguments(const std::vector<std::string>& words, const Arguments& arguments) {
  SeedList seeds;
  for (const std::string& typed : words) seeds.push_back(seed_from_argument(typed));
  if (arguments.has("--seeds")) load_seeds(arguments.text("--seeds"), warn, seeds);
  return seeds;
}

}  // namespace

Parameter seeds_parameter() {
  return {.name = "--seeds", .value = "FILE", .help = "A list of seeds, one a line; - for standard input"};
}

Parameter config_parameter() {
  return {
      .name = "--config", .value = "FILE", .help = "Settings in TOML; flags beat the file", .letter = 'c'};
}

SeedList seeds_from(const Arguments& arguments) {
  return read_seed_arguments(arguments.list("URL"), arguments);
}

Config new_crawl_config(const Arguments& arguments, ConfigSources sources) {
  std::vector<std::string> urls;
  std::vector<std::string> folders;
  for (const std::string& typed : arguments.list("URL"))
    (names_folder(typed) ? folders : urls).push_back(typed);
  const bool replaces_seeds = arguments.has("URL") || arguments.has("--seeds");

  sources.file = arguments.text("--config");
  sources.overrides = arguments.list("--set");
  if (replaces_seeds)
    sources.overrides.insert(sources.overrides.begin(), {"seeds=[]", "folders=" + config::to_toml(folders)});
  for (auto& flag : setting_flags(arguments)) sources.flags.push_back(std::move(flag));
  Config config = load_config(sources, warn);
  if (arguments.has("--output")) config.settings.output = output_directory(arguments);
  if (replaces_seeds) config.seeds = read_seed_arguments(urls, arguments);
  return config;
}

}  // namespace weft::cli
