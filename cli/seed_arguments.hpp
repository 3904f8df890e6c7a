#pragma once

#include "cli/run_crawl.hpp"

namespace weft::cli {

Parameter seeds_parameter();
Parameter config_parameter();

// Returns the seeds from the URL arguments, followed by those from --seeds. It refuses a folder.
SeedList seeds_from(const Arguments& arguments);

// The config of a new crawl, from --config, --set, the short forms, --output and the seeds, which may be
// folders. The arguments are added to `sources`.
Config new_crawl_config(const Arguments& arguments, ConfigSources sources = {});

}  // namespace weft::cli
