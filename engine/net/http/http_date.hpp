#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace weft::net {

// Reads a date by the lenient algorithm of RFC 6265 5.1.1, which also covers HTTP's three forms.
std::optional<std::chrono::sys_seconds> parse_http_date(std::string_view text);

// Returns the number in `digits`, capped at `limit`, or nothing if there is any other character.
std::optional<uint64_t> parse_decimal(std::string_view digits, uint64_t limit);

}  // namespace weft::net
