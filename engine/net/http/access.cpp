#include "engine/net/http/access.hpp"

#include <fmt/core.h>

#include "core/ascii.hpp"
#include "core/base64.hpp"
#include "core/domain.hpp"
#include "core/error.hpp"
#include "core/logins.hpp"
#include "engine/net/address_guard.hpp"
#include "engine/net/http/head_repair.hpp"
#include "engine/net/http/http_date.hpp"

namespace weft::net {
namespace {

Header checked_header(std::string_view name, std::string_view value) {
  if (!is_token(name))
    throw UsageError("access.headers: a header name may hold only letters, digits and hyphens");
  if (ascii::has_token("host connection content-length transfer-encoding upgrade te keep-alive", name)) {
    throw UsageError(fmt::format("access.headers: {} belongs to the protocol and cannot be set", name));
  }
  value = ascii::trim(value);
  if (std::any_of(value.begin(), value.end(), is_control)) {
    throw UsageError(
        fmt::format("access: the value for {} holds a line break or other control character", name));
  }
  return {std::string(name), std::string(value)};
}

}  // namespace

std::string basic_credentials(std::string_view user, std::string_view password) {
  return "Basic " + to_base64(fmt::format("{}:{}", user, password));
}

Access::Access(const std::vector<AccessSettings>& tables) {
  std::ptrdiff_t general_rules = 0;
  for (const AccessSettings& table : tables) {
    const bool for_every_host = std::ranges::count(table.hosts, "*") > 0;
    // Such tables come first, in their order, so that one which names the host overrides them.
    Rule& rule = *rules_.emplace(for_every_host ? rules_.begin() + general_rules++ : rules_.end());
    rule.secret = holds_secret(table);
    if (for_every_host && rule.secret)
      throw UsageError("access.hosts: \"*\" would send secrets to every site");
    for (const std::string& host : table.hosts) rule.patterns.push_back(Pattern::parse(host));
    for (const auto& [name, value] : table.headers) rule.headers.push_back(checked_header(name, value));
    if (!table.bearer.empty()) {
      rule.headers.push_back(checked_header("Authorization", "Bearer " + table.bearer));
    } else if (!table.user.empty() || !table.password.empty()) {
      rule.headers.push_back({"Authorization", basic_credentials(table.user, table.password)});
    }
    for (Header& header : rule.headers) header.secret = rule.secret;
  }
}

std::vector<const Header*> Access::headers_for(UrlView url, const std::optional<Address>& address) const {
  std::vector<const Header*> headers;
  for (const Rule& rule : rules_) {
    const bool exposed = rule.secret && !url.secure() && (!address || is_public(*address));
    const auto matches = [&](const Pattern& pattern) { return pattern.matches(url, exposed); };
    if (std::none_of(rule.patterns.begin(), rule.patterns.end(), matches)) continue;
    for (const Header& header : rule.headers) headers.push_back(&header);
  }
  return headers;
}

Access::Pattern Access::Pattern::parse(std::string_view text) {
  Pattern pattern;
  pattern.subdomains = text.starts_with("*.");
  if (pattern.subdomains) text.remove_prefix(2);
  if (const size_t colon = text.rfind(':'); colon != std::string_view::npos && !text.ends_with(']')) {
    pattern.port = parse_decimal(text.substr(colon + 1), UINT16_MAX).value_or(0);
    text = text.substr(0, colon);
  }
  pattern.host = text;
  return pattern;
}

bool Access::Pattern::matches(UrlView url, bool exposed) const {
  if (host == "*") return true;
  if (subdomains ? url.host() == host || !is_within(url.host(), host) : url.host() != host) return false;
  if (!port) return !exposed;
  // Ports such as 443 and 8443 are for TLS. A link to http://a.test:443/ must not get their secrets sent in
  // the clear.
  return url.port() == *port && !(exposed && *port % 1000 == 443);
}

}  // namespace weft::net
