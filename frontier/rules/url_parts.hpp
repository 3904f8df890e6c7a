#pragma once

#include <algorithm>
#include <functional>
#include <string_view>

#include "core/ascii.hpp"

// Small ways of looking at a URL, for the rules that find traps.
namespace weft {

inline bool is_number(std::string_view text) { return std::ranges::all_of(text, ascii::is_digit); }

inline bool is_hex(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return ascii::hex_value(c) >= 0; });
}

// Calls `visit` with each non-empty stretch of `text` between bytes that `separates` accepts.
template <typename Separates, typename Visit>
void for_each_part(std::string_view text, Separates separates, Visit visit) {
  for (size_t start = 0, at = 0; at <= text.size(); ++at) {
    if (at < text.size() && !separates(text[at])) continue;
    if (at > start) visit(text.substr(start, at - start));
    start = at + 1;
  }
}

inline bool ends_segment(char c) { return c == '/'; }

// What follows the last dot of a path's last segment, or an empty view.
inline std::string_view extension_of(std::string_view path) {
  const auto last = std::find_if(path.rbegin(), path.rend(), [](char c) { return c == '.' || c == '/'; });
  return last == path.rend() || *last == '/' ? std::string_view() : std::string_view(last.base(), path.end());
}

// A second "?" comes from a site that appends to a query without looking, and separates as "&" does.
inline bool ends_parameter(char c) { return c == '&' || c == '?'; }
// Some applications separate with ";". Others have it in their values, so the rules for repetition ignore it.
inline bool may_end_parameter(char c) { return ends_parameter(c) || c == ';'; }

}  // namespace weft
