#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/url.hpp"

// The shapes of URL that endless sites make. docs/limits.md lists the limits.
namespace weft {

// Where scope.max_depth is not set, a chain of links longer than this is taken to be endless.
inline constexpr uint16_t deepest_chain = 10'000;

// Why `url`, found at `depth` on `parent`, looks like part of a trap; nothing if it doesn't.
// The same URL may be fine from another parent.
std::optional<std::string> find_trap(UrlView url, std::string_view parent, uint16_t depth, int this_year);

// Whether `url` is `parent` with a longer query.
bool grows_query(UrlView url, std::string_view parent);

}  // namespace weft
