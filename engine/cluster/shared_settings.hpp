#pragma once

#include <span>

#include "core/seed.hpp"
#include "core/settings.hpp"

// What all shards of a crawl must agree on, as lines of "name=value".
namespace weft::cluster {

// A hash that is the same for the same seeds in any order, and is never 0.
uint64_t digest_of(std::span<const Seed> seeds);

// The lines hold no secret, so they can be stored in Redis.
std::string shared_settings_of(const Settings& settings, uint64_t seeds_digest);

// Says "scope.max_depth is 3 here and 5 in the cluster", or the like, for each setting that differs.
std::string describe_differences(std::string_view ours, std::string_view clusters);

}  // namespace weft::cluster
