#include "frontier/rules/url_families.hpp"

#include <set>
#include <utility>

#include "frontier/rules/provenance.hpp"
#include "frontier/rules/traps.hpp"
#include "frontier/rules/url_parts.hpp"

namespace weft {
namespace {

constexpr uint64_t key_seed = 2;  // Keeps these keys apart from those of URLs.
constexpr uint32_t sure_allowance = 3;
constexpr uint32_t likely_allowance = 50;
constexpr uint32_t orders_allowance = 8;

// Whether `value` looks made by a random generator, which a short number or a date does not.
bool looks_random(std::string_view value) {
  bool random = false;
  for_each_part(value, std::not_fn(ascii::is_alnum), [&](std::string_view word) {
    random |= word.size() >= 16 ||
              (word.size() >= 8 && !is_number(word) && std::ranges::any_of(word, ascii::is_digit));
  });
  return random;
}

// How many pages may each bring a new value of this parameter. It is 0 if the parameter is no session id.
uint32_t allowance_for(std::string_view name, std::string_view value) {
  if (ascii::has_token("jsessionid phpsessid cfid cftoken oscsid zenid", name) ||
      ascii::istarts_with(name, "aspsessionid"))
    return sure_allowance;
  // These can also name content, such as a session at a conference.
  const bool named_so = ascii::has_token("sid sessid nocache cachebuster", name) ||
                        ascii::lowered(name).find("session") != std::string::npos;
  const bool likely = (named_so && looks_random(value)) || (name == "_" && value.size() >= 8) ||
                      (name == "s" && value.size() == 32 && is_hex(value));
  return likely ? likely_allowance : 0;
}

std::optional<UrlFamily> by_session(UrlView url) {
  uint32_t largest = 0;
  std::string rest;  // The URL without its session ids.
  const char* copied = url.str().data();
  const auto separates = [](char c) { return c == '?' || c == '&' || c == ';' || c == '/'; };
  for_each_part(url.target(), separates, [&](std::string_view id) {
    uint32_t allowance = sure_allowance;
    if (!id.starts_with("(S(")) {  // ASP.NET keeps its id in a path segment.
      const std::string_view name = ascii::take_field(id, '=');
      allowance = id.empty() ? 0 : allowance_for(name, id);
    }
    if (allowance == 0) return;
    largest = std::max(largest, allowance);
    rest.append(std::exchange(copied, id.end()), id.begin());
  });
  if (largest == 0) return std::nullopt;
  return UrlFamily{hash128(rest.append(copied, url.str().end()), key_seed), largest, "session ids"};
}

// Filters that each add a parameter can be picked in any order.
std::optional<UrlFamily> by_order(UrlView url) {
  std::set<std::string_view> parameters;
  for_each_part(url.query(), ends_parameter,
                [&](std::string_view parameter) { parameters.insert(parameter); });
  std::string sorted = std::string(url.origin()).append(url.path());
  for (const std::string_view parameter : parameters) sorted.append("#").append(parameter);
  return UrlFamily{hash128(sorted, key_seed), orders_allowance, "orders of its parameters"};
}

}  // namespace

std::optional<UrlFamily> find_family(UrlView url, const Provenance& provenance) {
  const std::string_view target = url.target();
  const std::string_view parent = provenance.parent;
  if (target.find('=') == npos && target.find('(') == npos) return std::nullopt;
  // A redirect gives one URL for one, so only a sure session id makes a family of its targets.
  const bool redirected = !provenance.redirects.empty();
  if (auto family = by_session(url)) {
    // A parameter that may be a session id is only taken for one if the linking page has one too. Otherwise
    // that page is most likely a list, and the values name its items.
    return family->allowance == sure_allowance || (!redirected && by_session(UrlView(parent))) ? family
                                                                                               : std::nullopt;
  }
  if (grows_query(url, parent) && std::ranges::count(url.str(), '&') > std::ranges::count(parent, '&'))
    return by_order(url);
  return std::nullopt;
}

}  // namespace weft
