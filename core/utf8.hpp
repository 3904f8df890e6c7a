#pragma once

#include <algorithm>
#include <string_view>

// Counting and cutting text that is known to be valid UTF-8.
namespace weft {

constexpr bool is_utf8_continuation(char byte) { return (byte & 0xC0) == 0x80; }

constexpr size_t count_code_points(std::string_view utf8) {
  return utf8.size() - std::count_if(utf8.begin(), utf8.end(), is_utf8_continuation);
}

// The longest start of `utf8` that fits in `max_bytes` and splits no character.
constexpr std::string_view utf8_prefix(std::string_view utf8, size_t max_bytes) {
  if (utf8.size() <= max_bytes) return utf8;
  while (max_bytes > 0 && is_utf8_continuation(utf8[max_bytes])) --max_bytes;
  return utf8.substr(0, max_bytes);
}

}  // namespace weft
