#include "engine/config/seed_text.hpp"

#include <fmt/core.h>

#include "core/ascii.hpp"
#include "core/domain.hpp"
#include "core/error.hpp"
#include "core/url.hpp"
#include "engine/config/config.hpp"
#include "engine/config/find_any.hpp"
#include "engine/config/quantity.hpp"
#include "engine/config/text_file.hpp"

namespace weft::config {
namespace {

constexpr std::string_view not_a_seed = "is not a URL or a domain";

// The URL Standard accepts hosts such as "a,b" and "*.a.test", but in a seed they are typing mistakes.
bool is_plausible(std::string_view host) {
  if (host.starts_with('[')) return true;
  const auto allowed = [](char c) { return ascii::is_alnum(c) || c == '.' || c == '-' || c == '_'; };
  return std::all_of(host.begin(), host.end(), allowed) && !host.starts_with('.') && !host.starts_with('-') &&
         host.find("..") == npos;
}

// The URL Standard reads a rank such as "12", or a score such as "1.5", as an IPv4 address.
bool is_mere_number(std::string_view host, std::string_view typed) {
  return is_ip_literal(host) && !host.starts_with('[') && !typed.starts_with(host);
}

std::string_view authority_of(std::string_view after_scheme) {
  after_scheme.remove_prefix(std::min(after_scheme.find_first_not_of("/\\"), after_scheme.size()));
  return after_scheme.substr(0, find_any<'/', '\\', '?', '#'>(after_scheme));
}

SeedReading read_full_url(std::string_view text) {
  const auto url = Url::parse(text);
  if (!url || !is_plausible(url->view().host())) return {.problem = "is not a valid URL"};
  return {.seed = Seed{url->str() + route_in(text)},
          .had_credentials = authority_of(text.substr(text.find(':') + 1)).find('@') != npos};
}

SeedReading read_without_scheme(std::string_view text) {
  if (text.starts_with("//")) text.remove_prefix(2);
  if (text.starts_with('/') || text.starts_with('\\')) return {.problem = not_a_seed};
  const std::string_view authority = authority_of(text);
  const size_t at = authority.rfind('@');
  if (at != npos && (authority.find(':') > at || ascii::istarts_with(text, "mailto:")))
    return {.problem = "is a mail address"};
  const std::string_view typed = authority.substr(at + 1);
  const bool plain_http = typed.ends_with(":80");
  const auto url = Url::parse((plain_http ? "http://" : "https://") + std::string(text));
  if (!url) return {.problem = not_a_seed};
  const std::string_view host = url->view().host();
  if (!is_plausible(host) || is_mere_number(host, typed) || typed.ends_with(':'))
    return {.problem = not_a_seed};
  if (host.substr(0, host.size() - 1).find('.') == npos && typed.find(':') == npos && host != "localhost")
    return {.problem = "is not a URL or a domain (a host name without a dot needs http:// or https://)"};
  return {.seed = Seed{url->str() + route_in(text), !plain_http && !typed.ends_with(":443")},
          .had_credentials = at != npos};
}

}  // namespace

std::string SeedReading::remark() const {
  if (!seed || !had_credentials) return "";
  return fmt::format("dropped the credentials in the seed {}; give them in an [[access]] table", seed->url);
}

SeedReading read_seed(std::string_view text) {
  text = unwrapped(text);
  if (is_garbled(text)) return {.problem = "holds bytes that are not UTF-8"};
  if (ascii::istarts_with(text, "http:") || ascii::istarts_with(text, "https:")) return read_full_url(text);
  if (const size_t slash = text.find('/'); slash != npos && slash > 0 && text[slash - 1] == ':')
    return {.problem = "is not an http or https URL"};
  return read_without_scheme(text);
}

std::optional<std::string> canonical_host(std::string_view text) {
  if (find_any<'/', '\\', '?', '#', '@', ' ', '\t'>(text) != npos ||
      (text.find(':') != npos && !text.ends_with(']')))
    return std::nullopt;
  const auto url = Url::parse("http://" + std::string(text));
  if (!url) return std::nullopt;
  std::string_view host = url->view().host();
  if (!is_plausible(host) || is_mere_number(host, text)) return std::nullopt;
  if (host.ends_with('.')) host.remove_suffix(1);
  return std::string(host);
}

std::optional<HostAndPort> parse_host_and_port(std::string_view text) {
  const size_t colon = text.ends_with(']') ? npos : text.rfind(':');
  const auto host = canonical_host(text.substr(0, colon));
  if (!host) return std::nullopt;
  if (colon == npos) return HostAndPort{*host};
  const uint64_t port = parse_count(text.substr(colon + 1)).value_or(0);
  if (port == 0 || port > UINT16_MAX) return std::nullopt;
  return HostAndPort{*host, static_cast<uint16_t>(port)};
}

}  // namespace weft::config

namespace weft {

std::optional<Seed> parse_seed(std::string_view text) { return config::read_seed(text).seed; }

Seed require_seed(std::string_view text, const Warn& warn) {
  const config::SeedReading reading = config::read_seed(text);
  if (!reading.seed) throw UsageError(fmt::format("{} {}", config::excerpt(text), reading.problem));
  if (reading.had_credentials) warn(reading.remark());
  return *reading.seed;
}

}  // namespace weft
