#include "parser/html/raw_text.hpp"

#include "core/ascii.hpp"

namespace weft::html {
namespace {

constexpr size_t none = std::string_view::npos;

bool has_name_at(std::string_view text, size_t at, std::string_view name) {
  if (at + name.size() >= text.size() || !ascii::iequals(text.substr(at, name.size()), name)) return false;
  const char after = text[at + name.size()];
  return ascii::is_space(after) || after == '/' || after == '>';
}

bool has_end_tag_at(std::string_view text, size_t at, std::string_view name) {
  return text.substr(at).starts_with("</") && has_name_at(text, at + 2, name);
}

// Starting just after "<!--", finds the ">" of "-->", or the script's end tag if that comes first.
size_t find_escape_end(std::string_view text, size_t at, std::string_view name) {
  bool in_inner_script = false;
  for (; at < text.size(); ++at) {
    if (text[at] == '>' && text[at - 1] == '-' && text[at - 2] == '-') return at;
    if (text[at] != '<') continue;
    if (has_end_tag_at(text, at, name)) {
      if (!in_inner_script) return at;
      in_inner_script = false;
    } else if (has_name_at(text, at + 1, "script")) {
      in_inner_script = true;
    }
  }
  return none;
}

}  // namespace

size_t find_end_tag(std::string_view text, std::string_view name) {
  size_t at = text.find('<');
  while (at != none && !has_end_tag_at(text, at, name)) at = text.find('<', at + 1);
  return std::min(at, text.size());
}

size_t find_script_end(std::string_view text, std::string_view name) {
  size_t at = text.find('<');
  while (at != none && !has_end_tag_at(text, at, name))
    at = text.find('<', text.substr(at).starts_with("<!--") ? find_escape_end(text, at + 4, name) : at + 1);
  return std::min(at, text.size());
}

}  // namespace weft::html
