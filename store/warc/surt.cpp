#include "store/warc/surt.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <vector>

#include "core/percent.hpp"
#include "core/url.hpp"

namespace weft::warc {
namespace {

// Empty parts count, at the end too.
std::vector<std::string_view> parts_of(std::string_view text, char separator) {
  std::vector<std::string_view> parts(std::ranges::count(text, separator) + 1);
  for (std::string_view& part : parts) part = ascii::take_field(text, separator);
  return parts;
}

std::string_view without_www(std::string_view host) {
  const size_t dot = host.find_first_not_of("0123456789", 3);
  return host.starts_with("www") && dot != npos && host[dot] == '.' ? host.substr(dot + 1) : host;
}

std::string_view without_last(std::string_view text, char last) {
  return text.substr(0, text.size() - (text.size() > 1 && text.ends_with(last) ? 1 : 0));
}

// `host` stands in for the URL's own.
std::string join_key(UrlView url, std::string_view host, std::string_view path, std::string_view query) {
  std::vector<std::string_view> labels = parts_of(host, '.');
  std::ranges::reverse(labels);
  return fmt::format("{}{}){}{}{}", fmt::join(labels, ","), url.authority().substr(url.host().size()), path,
                     query.empty() ? "" : "?", query);
}

template <typename Order = std::identity>
std::string sorted_query(std::string_view query, Order order = {}) {
  std::vector<std::string_view> parameters = parts_of(query, '&');
  std::ranges::sort(parameters, {}, order);
  return fmt::format("{}", fmt::join(parameters, "&"));
}

// A name without a value goes before the same name with one.
std::pair<std::string_view, std::string_view> name_then_value(std::string_view parameter) {
  const size_t equals = std::min(parameter.find('='), parameter.size());
  return {parameter.substr(0, equals), parameter.substr(equals)};
}

// Undoes escapes, and those that this brings to light, in one pass.
std::string fully_decoded(std::string_view text) {
  std::string bytes;
  for (const char c : text) {
    bytes += c;
    for (int byte = 0; bytes.size() >= 3 && (byte = escaped_byte({bytes.end() - 3, bytes.end()})) >= 0;)
      bytes.replace(bytes.size() - 3, 3, 1, static_cast<char>(byte));
  }
  return bytes;
}

std::string least_escaped(std::string_view bytes) {
  static constexpr EncodeSet needed(" #%");
  return ascii::lowered(percent_encoded(bytes, needed));
}

// Dot segments and doubled slashes may have been hidden by escapes.
std::string normal_path(std::string_view path) {
  std::vector<std::string_view> kept;
  for (const std::string_view segment : parts_of(path.substr(1), '/')) {
    if (segment == ".." && !kept.empty()) {
      kept.pop_back();
    } else if (segment != ".") {
      kept.push_back(segment);
    }
  }
  std::erase(kept, "");
  return fmt::format("/{}", fmt::join(kept, "/"));
}

// Each pattern captures what stands before and after the last id of its kind.
void remove_session_id(std::string& text, const RE2& pattern) { RE2::Replace(&text, pattern, "\\1\\2"); }

std::string surt_path(std::string_view path) {
  static const RE2 named_ids(R"(^(.*/)\((?:[a-z]\([a-z0-9]{24}\))+\)/([^?]+\.aspx.*)$)");
  static const RE2 bare_id(R"(^(.*/)\([a-z0-9]{24}\)/([^?]+\.aspx.*)$)");
  std::string text = least_escaped(normal_path(fully_decoded(path)));
  if (text.find(".aspx") == npos) return text;
  remove_session_id(text, named_ids);
  remove_session_id(text, bare_id);
  return text;
}

std::string surt_query(std::string_view query) {
  const auto parameter = [](const char* id) { return fmt::format("^(.*){}(?:&(.*))?$", id); };
  static const std::array<RE2, 5> session_ids = {
      parameter("jsessionid=[a-z0-9]{32}"), parameter("phpsessid=[a-z0-9]{32}"),
      parameter("sid=[a-z0-9]{32}"), parameter("aspsessionid[a-z]{8}=[a-z]{24}"),
      parameter("cfid=[^&]+&cftoken=[^&]+")};
  std::string text = least_escaped(fully_decoded(query));
  if (text.find("id") != npos) {
    for (const RE2& pattern : session_ids) remove_session_id(text, pattern);
  }
  return sorted_query(text, name_then_value);
}

}  // namespace

std::string surt_key(std::string_view url) {
  const UrlView view(url);
  std::string_view host = without_last(view.host(), '.');
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  return join_key(view, without_www(host), surt_path(view.path()), surt_query(view.query()));
}

std::string version_1_key(std::string_view url) {
  const std::string lowered = ascii::lowered(url);
  const UrlView view(lowered);
  const std::string_view host = view.host().substr(view.host().starts_with("www.") ? 4 : 0);
  const std::string_view query = view.query();
  return join_key(view, without_last(host, '.'), without_last(view.path(), '/'), "") +
         (query.empty() ? ""
                        : '?' + sorted_query(query.substr(0, query.size() - (query.ends_with('&') ? 1 : 0))));
}

std::string replaywebpage_key(std::string_view url) {
  const std::string lowered = ascii::lowered(url);
  const UrlView view(lowered);
  return join_key(view, without_www(view.host()), view.path(), sorted_query(view.query()));
}

}  // namespace weft::warc
