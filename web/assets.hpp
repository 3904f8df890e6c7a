#pragma once

#include <optional>
#include <string_view>

namespace weft::web {

// A file of web/assets/, as it was when the program was built.
std::optional<std::string_view> find_asset(std::string_view name);

}  // namespace weft::web
