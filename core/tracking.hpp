#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft {

// A canonical URL without the parameters that only tell analytics where a visitor came from, such as
// utm_source. It returns nothing if the URL has none.
std::optional<std::string> without_tracking(std::string_view url);

}  // namespace weft
