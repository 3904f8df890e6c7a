#include "parser/robots_directives.hpp"

#include "core/ascii.hpp"

namespace weft {
namespace {

// Whether the text before a colon names a crawler. It may also be a directive that takes a value, or the
// hours of the date in "unavailable_after: Fri, 25 Jun 2010 15:00:00 GMT".
bool names_crawler(std::string_view word) {
  if (word.empty() || ascii::is_digit(word.front())) return false;
  return !ascii::istarts_with(word, "max-") && !ascii::iequals(word, "unavailable_after");
}

}  // namespace

RobotsDirectives parse_robots_directives(std::string_view value, std::string_view agent) {
  constexpr std::string_view spaces = " \t\n\f\r";
  RobotsDirectives directives;
  bool ours = true;
  bool is_value = false;  // The word is a directive's value, like "none" in "max-image-preview: none".
  while (!(value = ascii::trim(value)).empty()) {
    const std::string_view word = value.substr(0, value.find_first_of(",;: \t\n\f\r"));
    value.remove_prefix(std::min(value.find_first_not_of(spaces, word.size()), value.size()));
    const bool before_colon = value.starts_with(':');
    if (before_colon && names_crawler(word)) {
      ours = ascii::iequals(word, agent) || ascii::iequals(word, "robots") || word == "*";
    } else if (ours && !is_value) {
      const bool none = ascii::iequals(word, "none");
      directives.noindex |= none || ascii::iequals(word, "noindex");
      directives.nofollow |= none || ascii::iequals(word, "nofollow");
    }
    is_value = before_colon && !names_crawler(word);
    if (before_colon || value.starts_with(',') || value.starts_with(';')) value.remove_prefix(1);
  }
  return directives;
}

}  // namespace weft
