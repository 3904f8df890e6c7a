#pragma once

#include "engine/config/config.hpp"
#include "store/directory.hpp"

// A crawl's stored settings, for the commands that change them. These functions throw Error.
namespace weft {

// The stored settings, changed by the overrides, each KEY=VALUE, and then by the flags.
Config load_stored_config(const CrawlDirectory& directory, const std::vector<std::string>& overrides,
                          const Warn& warn, const decltype(ConfigSources::flags)& flags = {});

// Stores a changed config, unless it changes what can't change, and points `scope` to the crawl's copy of any
// block list. The caller holds the writer's lock.
void store_changed_config(const CrawlDirectory& directory, const Config& config, ScopeSettings& scope);

// Puts the seeds of a config and of its folders, if there are any, in the crawl's inbox.
void post_seeds(const CrawlDirectory& directory, const Config& config);

}  // namespace weft
