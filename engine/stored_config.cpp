#include "engine/stored_config.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "store/block_copy.hpp"
#include "store/inbox.hpp"
#include "store/settings_file.hpp"

namespace weft {
namespace {

// Refuses a change to the settings that decide what the stored keys and queues mean.
void refuse_drift(const Settings& was, const Settings& now) {
  const auto refuse = [](std::string_view what) {
    throw UsageError(fmt::format("{} can't change once a crawl has begun; start a new one", what));
  };
  if ((was.scope.mode == ScopeMode::walk) != (now.scope.mode == ScopeMode::walk))
    refuse("whether scope.mode is walk");
  if (was.scope.walk_group != now.scope.walk_group) refuse("scope.walk_group");
  if (was.politeness.agent != now.politeness.agent)
    refuse("politeness.agent, which picks the cached robots rules,");
  if (was.cluster.url.empty() != now.cluster.url.empty()) refuse("whether there is a cluster.url");
  if (was.cluster.name != now.cluster.name) refuse("cluster.name");
  if (was.cluster.shards != now.cluster.shards) refuse("cluster.shards");
  if (was.cluster.shard != now.cluster.shard) refuse("cluster.shard");
}

}  // namespace

Config load_stored_config(const CrawlDirectory& directory, const std::vector<std::string>& overrides,
                          const Warn& warn, const decltype(ConfigSources::flags)& flags) {
  for (const std::string& setting : overrides) {
    if (setting.starts_with("output="))
      throw UsageError("a crawl stays in its directory; to move it, move that");
  }
  directory.check_format();
  settings_file::check(directory);
  Config config = load_config({directory.settings(), overrides, flags}, warn);
  config.settings.output = directory.root();
  return config;
}

void store_changed_config(const CrawlDirectory& directory, const Config& config, ScopeSettings& scope) {
  refuse_drift(load_stored_config(directory, {}, [](const std::string&) {}).settings, config.settings);
  block_copy::keep(directory, scope);
  settings_file::write(directory, config.stored);
  block_copy::remove_others(directory, scope);
  post_seeds(directory, config);
}

// A seed list can have many millions of entries, so it is copied only if folders add to it.
void post_seeds(const CrawlDirectory& directory, const Config& config) {
  if (!config.settings.folders.empty()) {
    inbox::post(directory, all_seeds(config));
  } else if (!config.seeds.empty()) {
    inbox::post(directory, config.seeds);
  }
}

}  // namespace weft
