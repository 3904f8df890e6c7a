#include "frontier/rules/url_patterns.hpp"

#include <fmt/core.h>

#include "frontier/rules/url_parts.hpp"

namespace weft {
namespace {

// These bound the work for one URL.
constexpr size_t most_parameters_in_patterns = 12;
constexpr size_t most_folders_in_patterns = 4;

struct QueryParameter {
  std::string_view name;
  std::string_view value;
  auto operator<=>(const QueryParameter&) const = default;
};

std::vector<QueryParameter> sorted_parameters(UrlView url) {
  std::vector<QueryParameter> parameters;
  for_each_part(url.query(), may_end_parameter, [&](std::string_view text) {
    const std::string_view name = ascii::take_field(text, '=');
    parameters.push_back({name, text});
  });
  std::sort(parameters.begin(), parameters.end());
  return parameters;
}

std::vector<std::string_view> segments_of(UrlView url) {
  std::vector<std::string_view> segments;
  for_each_part(url.path(), ends_segment, [&](std::string_view segment) { segments.push_back(segment); });
  return segments;
}

// Writes a query in which the values that `keeps` rejects are stars.
template <typename Keeps>
std::string query_pattern(const std::vector<QueryParameter>& parameters, Keeps keeps) {
  std::string text;
  for (const QueryParameter& parameter : parameters)
    text.append(text.empty() ? "?" : "&")
        .append(parameter.name)
        .append("=")
        .append(keeps(parameter) ? parameter.value : "*");
  return text;
}

bool counts_pages(std::string_view name) {
  const std::string lower = ascii::lowered(name);
  return (lower.find("page") != npos && !lower.ends_with("id") && lower.find("size") == npos &&
          lower.find("per") == npos) ||
         ascii::has_token("p pg pn start offset skip from after before cursor continue next", lower);
}

// What a listing's pages have in common: the URL without its page number. It returns nothing if there is
// none.
std::optional<std::string> listing_of(UrlView url) {
  if (url.query().empty() && url.path().find("page") == npos) return std::nullopt;
  std::vector<QueryParameter> parameters = sorted_parameters(url);
  std::string path(url.path());
  // In "page=Home", the parameter names a page.
  const auto is_position = [](const QueryParameter& parameter) {
    return counts_pages(parameter.name) &&
           !(ascii::has_token("p page", parameter.name) && !is_number(parameter.value));
  };
  if (std::erase_if(parameters, is_position) == 0) {
    const size_t digits_end = path.find_last_of("0123456789");
    const size_t digits = digits_end == npos ? npos : path.find_last_not_of("0123456789", digits_end);
    const size_t word = digits == npos ? npos : path.rfind("page", digits);
    if (word == npos || digits > word + 4) return std::nullopt;
    path.erase(path.find_last_not_of("/-_", word - 1) + 1);
  }
  if (path.ends_with('/')) path.pop_back();
  return path + query_pattern(parameters, [](const QueryParameter&) { return true; });
}

// The pattern of the later pages of a listing, if `url` is one and `parent` is a page of the same listing.
std::optional<std::string> next_page_pattern(UrlView url, UrlView parent) {
  const auto listing = listing_of(url);
  if (!listing) return std::nullopt;
  auto parents = listing_of(parent);
  if (!parents) {
    std::string_view path = parent.path();
    if (path.ends_with('/')) path.remove_suffix(1);
    parents = std::string(path) +
              query_pattern(sorted_parameters(parent), [](const QueryParameter&) { return true; });
  }
  if (listing != parents) return std::nullopt;
  return fmt::format("{} (its later pages)", listing->starts_with('/') ? *listing : '/' + *listing);
}

bool has_digit(std::string_view text) { return std::ranges::any_of(text, ascii::is_digit); }

// The URL with stars where it differs from `parent`, if each difference has a digit in it.
std::optional<UrlPattern> series_pattern(UrlView url, UrlView parent) {
  const auto segments = segments_of(url);
  const auto parents_segments = segments_of(parent);
  const auto parameters = sorted_parameters(url);
  const auto parents_parameters = sorted_parameters(parent);
  if (segments.size() != parents_segments.size() ||
      !std::ranges::equal(parameters, parents_parameters, {}, &QueryParameter::name, &QueryParameter::name))
    return std::nullopt;
  constexpr size_t shortest_token = 10;
  bool is_series = true;
  bool has_token = false;
  // Dates and the names of posts are long too, but they are written in several words.
  const auto is_same = [&](std::string_view part, std::string_view parents) {
    if (part == parents) return true;
    is_series &= has_digit(part);
    has_token |= part.size() >= shortest_token && std::ranges::all_of(part, ascii::is_alnum);
    return false;
  };
  std::string text;
  for (size_t i = 0; i < segments.size(); ++i)
    text.append("/").append(is_same(segments[i], parents_segments[i]) ? segments[i] : "*");
  text += query_pattern(parameters, [&](const QueryParameter& parameter) {
    return is_same(parameter.value, parents_parameters[&parameter - parameters.data()].value);
  });
  if (!is_series) return std::nullopt;
  return UrlPattern{has_token ? UrlPattern::Kind::token_series : UrlPattern::Kind::series,
                    text + " (in a row)"};
}

void add_query_patterns(UrlView url, UrlPatterns::List& list) {
  std::vector<QueryParameter> parameters = sorted_parameters(url);
  parameters.resize(std::min(parameters.size(), most_parameters_in_patterns));
  const std::string path(url.path());
  const auto add = [&](UrlPattern::Kind kind, std::string name, uint8_t narrower = UrlPattern::none,
                       uint8_t also_narrower = UrlPattern::none) {
    list.push_back({kind, std::move(name), {narrower, also_narrower}});
    return static_cast<uint8_t>(list.size() - 1);
  };
  add(UrlPattern::Kind::form, path + query_pattern(parameters, [](const QueryParameter&) { return false; }));
  for (const auto& parameter : parameters) {
    const auto is_this = [&](const QueryParameter& other) { return &other == &parameter; };
    const uint8_t value = add(UrlPattern::Kind::value_in_form, path + query_pattern(parameters, is_this));
    const uint8_t name =
        add(UrlPattern::Kind::name_on_path, fmt::format("{}?...{}=*", path, parameter.name), value);
    const uint8_t anywhere = add(UrlPattern::Kind::value_anywhere,
                                 fmt::format("*?...{}={}", parameter.name, parameter.value), value);
    add(UrlPattern::Kind::name_anywhere, fmt::format("*?...{}=*", parameter.name), name, anywhere);
  }
}

void add_path_patterns(UrlView url, UrlPatterns::List& list) {
  std::string_view path = url.path();
  if (path.ends_with('/')) path.remove_suffix(1);
  // A colon ends a namespace, which wikis use as other sites use folders.
  std::array<size_t, most_folders_in_patterns> ends{};
  size_t folders = 0;
  std::string_view leaf;
  for (size_t at = 1; at < path.size(); ++at) {
    if (path[at] != '/' && path[at] != ':') continue;
    if (folders < ends.size()) ends[folders++] = at;
    leaf = path.substr(at + 1);
  }
  if (folders == 0) return;
  const auto starred = [&](size_t kept, std::string_view star, std::string_view rest = {}) {
    std::string name;
    name.reserve(kept + star.size() + rest.size());
    name.append(path, 0, kept).append(star).append(rest);
    return name;
  };
  if (!has_digit(leaf) && !leaf.starts_with("index."))
    list.push_back({UrlPattern::Kind::leaf, starred(folders > 1 ? ends[0] : 0, "/*/", leaf)});
  for (uint8_t deeper = UrlPattern::none; folders > 0; --folders) {
    list.push_back(
        {UrlPattern::Kind::folder, starred(ends[folders - 1] + 1, "*"), {deeper, UrlPattern::none}});
    deeper = static_cast<uint8_t>(list.size() - 1);
  }
}

}  // namespace

UrlPatterns patterns_of(UrlView url, std::string_view parent, bool barren) {
  UrlPatterns patterns;
  const bool has_same_host = !parent.empty() && UrlView(parent).host() == url.host();
  if (auto listing = has_same_host ? next_page_pattern(url, UrlView(parent)) : std::nullopt)
    return {{{UrlPattern::Kind::series, std::move(*listing)}}, true};
  if (url.query().empty()) {
    add_path_patterns(url, patterns.list);
  } else {
    add_query_patterns(url, patterns.list);
  }
  if (auto series = has_same_host && barren ? series_pattern(url, UrlView(parent)) : std::nullopt)
    patterns.list.push_back(std::move(*series));
  return patterns;
}

std::string parameter_names(UrlView url) {
  return query_pattern(sorted_parameters(url), [](const QueryParameter&) { return false; });
}

std::string outline_of(UrlView url) {
  const std::string_view path = url.path();
  const size_t slash = path.find('/', 1);
  const bool is_in_folder = slash != npos && slash + 1 < path.size();
  std::string outline(is_in_folder ? path.substr(0, slash + 1) : url.query().empty() ? "/" : path);
  if (is_in_folder || url.query().empty()) outline += '*';
  return url.query().empty() ? outline : outline + "?*";
}

}  // namespace weft
