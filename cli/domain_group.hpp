#pragma once

#include "cli/command.hpp"
#include "core/error.hpp"
#include "engine/crawl.hpp"

namespace weft::cli {

inline Parameter group_flag() {
  return {.name = "--group",
          .value = "KIND",
          .help = "What one domain is: a host name less www. (the default), or a registrable domain",
          .choices = {"host", "site"}};
}

// Returns the value of --group, or else the scope.walk_group of the crawl in `directory`.
inline WalkGroup domain_group(const Arguments& arguments, const std::filesystem::path& directory) {
  if (arguments.has("--group"))
    return arguments.text("--group") == "site" ? WalkGroup::site : WalkGroup::host;
  try {
    return stored_settings(directory).scope.walk_group;
  } catch (const UsageError&) {
    return WalkGroup::host;  // Loading fails if a secret's variable is unset, which must not stop a reader.
  }
}

}  // namespace weft::cli
