#include "cli/setting_flags.hpp"

#include "cli/rules_file.hpp"
#include "cli/run_crawl.hpp"
#include "engine/config/value.hpp"

namespace weft::cli {
namespace {

struct ShortForm {
  std::string key;
  Parameter parameter;
};

std::vector<ShortForm> short_forms() {
  return {
      {"scope.max_depth", {.name = "--depth", .value = "N", .help = "Follow at most N links from a seed"}},
      {"scope.max_pages", {.name = "--max-pages", .value = "N", .help = "Stop after N pages"}},
      {"scope.mode",
       {.name = "--scope", .value = "MODE", .help = "How far to go: prefix, host, site (default) or any"}},
      {"scope.include",
       {.name = "--include",
        .value = "RE",
        .help = "Follow only the URLs that match one of these patterns",
        .repeated = true}},
      {"scope.exclude",
       {.name = "--exclude",
        .value = "RE",
        .help = "Skip the URLs that match this pattern",
        .repeated = true}},
      {"politeness.delay",
       {.name = "--delay", .value = "DURATION", .help = "The wait between requests to a host (default: 1s)"}},
      {"render.mode",
       {.name = "--render",
        .value = "MODE",
        .help = "Run JavaScript in a browser: never (default), auto or always"}},
      {"store.warc",
       {.name = "--warc", .help = "Archive pages as WARC, with all that a browser loads for them"}}};
}

}  // namespace

std::vector<Parameter> with_setting_parameters(std::vector<Parameter> own) {
  for (ShortForm& form : short_forms()) own.push_back(std::move(form.parameter));
  own.push_back(set_parameter());
  return own;
}

SettingFlags setting_flags(const Arguments& arguments) {
  SettingFlags flags;
  for (const auto& [key, parameter] : short_forms()) {
    const std::string& flag = parameter.name;
    if (!arguments.has(flag)) continue;
    if (!parameter.repeated) {
      flags.emplace_back(flag, key + "=" + (parameter.value.empty() ? "true" : arguments.text(flag)));
      continue;
    }
    // A pattern is quoted, since one such as [0-9] would otherwise be read as a TOML list.
    for (const std::string& pattern : arguments.list(flag))
      flags.emplace_back(flag, key + "=" + config::to_toml(pattern));
  }
  // Only `--set scope.requisites=false` can take back this half of the flag.
  const auto sets_requisites = [](const std::string& assignment) {
    return config::read_override(assignment).key == "scope.requisites";
  };
  if (arguments.has("--warc") && std::ranges::none_of(arguments.list("--set"), sets_requisites))
    flags.emplace_back("--warc", "scope.requisites=true");
  return flags;
}

Parameter rules_parameter() {
  return {.name = "--rules",
          .value = "FILE",
          .help =
              "Take the [[items]] rules and [parser] settings from this config, for the pages fetched from "
              "now on"};
}

Crawl reopen_crawl(const Arguments& arguments) {
  return {arguments.text("DIR"), overrides_with_rules(arguments.text("--rules"), arguments.list("--set")),
          warn, setting_flags(arguments)};
}

}  // namespace weft::cli
