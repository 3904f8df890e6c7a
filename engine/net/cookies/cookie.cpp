#include "engine/net/cookies/cookie.hpp"

#include "core/ascii.hpp"
#include "core/domain.hpp"
#include "engine/net/http/head_repair.hpp"
#include "engine/net/http/http_date.hpp"

namespace weft::net {
namespace {

using std::chrono::seconds;
using std::chrono::sys_seconds;

constexpr size_t max_cookie_bytes = 4096;
constexpr size_t max_attribute_bytes = 1024;

// RFC 6265 5.1.4
std::string_view default_path(std::string_view path) {
  return path.substr(0, std::max<size_t>(path.rfind('/'), 1));
}

bool path_matches(std::string_view path, std::string_view prefix) {
  return path.starts_with(prefix) &&
         (path.size() == prefix.size() || prefix.ends_with('/') || path[prefix.size()] == '/');
}

std::optional<sys_seconds> max_age_expiry(std::string_view value, sys_seconds now) {
  const bool negative = value.starts_with('-');
  const auto age = parse_decimal(value.substr(negative ? 1 : 0), seconds(std::chrono::days(400)).count());
  if (!age) return std::nullopt;
  return negative ? sys_seconds::min() : now + seconds(*age);
}

// RFC 6265 5.2
void read_attributes(std::string_view attributes, sys_seconds now, Cookie& cookie) {
  std::optional<sys_seconds> by_age;
  while (!attributes.empty()) {
    std::string_view value = ascii::take_field(attributes, ';');
    const std::string_view name = ascii::trim(ascii::take_field(value, '='));
    value = ascii::trim(value);
    if (value.size() > max_attribute_bytes) continue;
    if (ascii::iequals(name, "expires")) {
      cookie.expires = parse_http_date(value).value_or(cookie.expires);
    } else if (ascii::iequals(name, "max-age")) {
      if (const auto expiry = max_age_expiry(value, now)) by_age = expiry;
    } else if (ascii::iequals(name, "domain") && !value.empty()) {
      cookie.domain = ascii::lowered(value.substr(value.starts_with('.') ? 1 : 0));
    } else if (ascii::iequals(name, "path")) {
      cookie.path = value;
    } else if (ascii::iequals(name, "secure")) {
      cookie.secure_only = true;
    } else if (ascii::iequals(name, "httponly")) {
      cookie.http_only = true;
    }
  }
  cookie.expires = by_age.value_or(cookie.expires);
}

}  // namespace

bool Cookie::matches(UrlView url) const {
  return (host_only ? url.host() == domain : is_within(url.host(), domain)) &&
         path_matches(url.path(), path) && (url.secure() || !secure_only);
}

std::optional<Cookie> parse_set_cookie(std::string_view header, UrlView url, sys_seconds now) {
  if (std::any_of(header.begin(), header.end(), is_control)) return std::nullopt;
  std::string_view pair = ascii::take_field(header, ';');
  if (pair.size() > max_cookie_bytes) return std::nullopt;
  Cookie cookie;
  // A cookie without "=" is a value with an empty name, as in browsers.
  if (pair.find('=') != std::string_view::npos) cookie.name = ascii::trim(ascii::take_field(pair, '='));
  cookie.value = ascii::trim(pair);
  if (cookie.name.empty() && cookie.value.empty()) return std::nullopt;
  read_attributes(header, now, cookie);
  if (cookie.secure_only && !url.secure()) return std::nullopt;
  if (!cookie.path.starts_with('/')) cookie.path = default_path(url.path());

  const std::string_view host = url.host();
  if (cookie.domain.empty()) {
    cookie.domain = host;
  } else if (is_ip_literal(host) || is_public_suffix(cookie.domain)) {
    if (cookie.domain != host) return std::nullopt;
  } else {
    if (!is_within(host, cookie.domain) || registrable_domain(host) != registrable_domain(cookie.domain))
      return std::nullopt;
    cookie.host_only = false;
  }
  return cookie;
}

}  // namespace weft::net
