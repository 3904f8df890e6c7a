#pragma once

#include "core/url.hpp"

namespace weft {

// Says why a reference on a web page can lead nowhere, or returns an empty view if it may. A scheme that Weft
// does not know is taken for an application's, unless it looks like a slip, as "htp:" does.
std::string_view why_malformed(std::string_view reference, const Url& base);

}  // namespace weft
