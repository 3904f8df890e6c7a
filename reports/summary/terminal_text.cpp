#include "reports/summary/terminal_text.hpp"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace weft::reports {
namespace {

// Returns the width of the character at `at`, and moves past it.
size_t take_character(std::string_view text, size_t& at) {
  UChar32 character = 0;
  U8_NEXT_UNSAFE(text, at, character);
  if (u_charType(character) == U_NON_SPACING_MARK) return 0;
  const int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

// The size of the longest start of `text` that fits.
size_t bytes_within(std::string_view text, size_t columns) {
  size_t fitting = 0;
  for (size_t at = 0, used = 0; at < text.size(); fitting = at) {
    used += take_character(text, at);
    if (used > columns) break;
  }
  return fitting;
}

}  // namespace

size_t columns_of(std::string_view text) {
  size_t columns = 0;
  for (size_t at = 0; at < text.size();) columns += take_character(text, at);
  return columns;
}

std::string shortened(std::string_view text, size_t columns) {
  const size_t whole = columns_of(text);
  if (whole <= columns) return std::string(text);
  const std::string_view head = text.substr(0, bytes_within(text, columns / 2));
  size_t tail_at = 0;
  for (size_t left = whole; left > 0 && columns_of(head) + 1 + left > columns;)
    left -= take_character(text, tail_at);
  return std::string(head) + "…" + std::string(text.substr(tail_at));
}

std::vector<std::string_view> wrapped(std::string_view text, size_t columns) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    size_t end = bytes_within(text, std::max<size_t>(columns, 2));
    if (const size_t space = text.rfind(' ', end);
        end < text.size() && space != std::string_view::npos && space > 0)
      end = space;
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end);
    if (text.starts_with(' ')) text.remove_prefix(1);
  }
  return lines;
}

}  // namespace weft::reports
