#pragma once

#include <string_view>

namespace weft::reports {

// Whether an hreflang value is "x-default", or a known language with an optional script and region, as "de",
// "en-GB", "zh-Hant-TW" and "es-419" are. Letter case does not matter.
bool is_valid_hreflang(std::string_view value);

}  // namespace weft::reports
