#pragma once

#include <string_view>

#include "core/buffer.hpp"
#include "core/url.hpp"

namespace weft {

// Removes the scheme and its colon from a reference, and returns the scheme as it is written. That is empty
// for a relative reference.
std::string_view take_scheme(std::string_view& input);

// The URL Standard's basic URL parser (4.4), for http and https. Appends the canonical URL, or nothing if it
// returns false. `base` may be null. Neither it nor `input` may borrow from `out`.
bool append_parsed_url(std::string_view input, const UrlView* base, const QueryEncoder& encoder, Buffer& out);

}  // namespace weft
