#include "core/route.hpp"

#include "core/ascii.hpp"
#include "core/percent.hpp"
#include "core/url.hpp"

namespace weft {

std::string route_in(std::string_view reference) {
  const size_t mark = reference.find('#');
  if (mark == npos) return {};
  std::string route(ascii::trim(reference.substr(mark, reference.find('#', mark + 1) - mark)));
  std::erase_if(route, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
  if ((!route.starts_with("#/") && !route.starts_with("#!")) || route == "#/" || route == "#!" ||
      route == "#!/")
    return {};
  return percent_encoded(route, fragment_encode_set);
}

std::optional<std::string> parse_with_route(std::string_view input) {
  const auto url = Url::parse(input);
  return url ? std::optional(url->str() + route_in(input)) : std::nullopt;
}

}  // namespace weft
