#include "parser/text_file.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/byte_order_mark.hpp"

namespace weft {

std::string_view trim_blanks(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00A0";
  for (text = ascii::trim(text); text.starts_with(no_break_space);)
    text = ascii::trim(text.substr(no_break_space.size()));
  return text;
}

std::string_view published_text(std::string_view file, std::string& storage) {
  if (const auto mark = find_web_mark(file); mark && mark->is_utf16())
    return storage = decode_after_mark(file, *mark);
  // A script that builds the file from templates can emit a blank line and a mark for each of them.
  for (size_t at = 0;
       (at = file.find_first_not_of(" \t\r\n")) != npos && file.substr(at).starts_with(utf8_mark);)
    file.remove_prefix(at + utf8_mark.size());
  // Google's robots.txt parser skips a partial mark too.
  return {std::mismatch(file.begin(), file.end(), utf8_mark.begin(), utf8_mark.end()).first, file.end()};
}

std::string_view take_line(std::string_view& rest) {
  const auto ends_line = [](char c) { return c == '\n' || c == '\r'; };
  const std::string_view line(rest.begin(), std::find_if(rest.begin(), rest.end(), ends_line));
  rest.remove_prefix(line.size());
  if (!rest.empty()) rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
  return line;
}

}  // namespace weft
