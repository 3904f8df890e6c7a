#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft {

// Says so if `target` and `parent_target` both hold a date, and the link steps too far from the present: into
// the future, or from recent years into the distant past. An archive of older dates is left alone.
std::optional<std::string> find_endless_calendar(std::string_view target, std::string_view parent_target,
                                                 int this_year);

}  // namespace weft
