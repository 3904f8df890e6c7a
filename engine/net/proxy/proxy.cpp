#include "engine/net/proxy/proxy.hpp"

#include <fmt/core.h>

#include "core/ascii.hpp"
#include "core/domain.hpp"
#include "core/error.hpp"
#include "core/percent.hpp"
#include "engine/net/address_guard.hpp"
#include "engine/net/http/access.hpp"

namespace weft::net {
namespace {

struct Variable {
  const char* name = nullptr;
  std::string_view value;
};

Variable first_set(const ProxyRules::Environment& environment, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = environment(name);
    if (value != nullptr && !ascii::trim(value).empty()) return {name, value};
  }
  return {};
}

std::optional<Proxy> proxy_in(const Variable& variable) {
  if (variable.name == nullptr) return std::nullopt;
  return Proxy::parse(variable.value, variable.name);
}

bool is_on_this_machine(const Proxy& proxy) {
  const auto address = Address::parse(proxy.host);
  return address ? is_loopback(*address) : is_within(proxy.host, "localhost");
}

}  // namespace

Proxy Proxy::parse(std::string_view text, std::string_view source) {
  text = ascii::trim(text);
  std::string scheme = "http";
  if (const size_t end = text.find("://"); end != npos) {
    scheme = ascii::lowered(text.substr(0, end));
    text.remove_prefix(end + 3);
  }
  Proxy proxy;
  proxy.kind = scheme == "http" ? Kind::http : Kind::socks5;
  proxy.prefers_names = scheme == "socks5h";
  if (const size_t at = text.rfind('@'); at != npos) {
    std::string_view credentials = text.substr(0, at);
    proxy.user = percent_decoded(ascii::take_field(credentials, ':'));
    proxy.password = percent_decoded(credentials);
    text.remove_prefix(at + 1);
  }
  const auto url = Url::parse(fmt::format("http://{}", text));
  if (!url || url->view().target() != "/" || !ascii::has_token("http socks socks5 socks5h", scheme)) {
    throw UsageError(fmt::format(
        "{}: expected a proxy such as http://HOST:PORT or socks5://USER:PASSWORD@HOST:PORT", source));
  }
  if (proxy.kind == Kind::socks5 && std::max(proxy.user.size(), proxy.password.size()) > 255) {
    throw UsageError(fmt::format("{}: a SOCKS5 user name or password has at most 255 bytes", source));
  }
  proxy.host = url->view().host();
  const bool has_port = text.find(':', text.starts_with('[') ? text.find(']') : 0) != npos;
  proxy.port = has_port || proxy.kind == Kind::http ? url->view().port() : 1080;
  return proxy;
}

std::string Proxy::authorization() const {
  return has_credentials() ? basic_credentials(user, password) : "";
}

ProxyRules::ProxyRules(const std::optional<std::string>& setting, const Environment& environment)
    : from_environment_(!setting) {
  if (!setting) {
    for_http_ = proxy_in(first_set(environment, {"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"}));
    for_https_ = proxy_in(first_set(environment, {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"}));
  } else if (!setting->empty()) {
    for_http_ = for_https_ = Proxy::parse(*setting, "fetch.proxy");
  }
  std::string list = ascii::lowered(first_set(environment, {"no_proxy", "NO_PROXY"}).value);
  std::replace_if(list.begin(), list.end(), ascii::is_space, ',');
  for (std::string_view rest = list; !rest.empty();) {
    std::string_view entry = ascii::take_field(rest, ',');
    if (entry.starts_with("*.")) entry.remove_prefix(1);
    if (entry.starts_with('.')) entry.remove_prefix(1);
    if (const auto range = AddressRange::parse(entry)) {
      bypassed_ranges_.push_back(*range);
    } else if (!entry.empty()) {
      bypassed_names_.emplace_back(entry);
    }
  }
}

const Proxy* ProxyRules::choose(UrlView url, const std::optional<Address>& address) const {
  const std::optional<Proxy>& proxy = url.secure() ? for_https_ : for_http_;
  if (!proxy || bypasses(url)) return nullptr;
  // A proxy on another machine would connect to its own loopback, and not to the user's.
  if (from_environment_ && address && is_loopback(*address) && !is_on_this_machine(*proxy)) return nullptr;
  return &*proxy;
}

bool ProxyRules::bypasses(UrlView url) const {
  const auto literal = Address::parse(url.host());
  const std::string port = fmt::format(":{}", url.port());
  const auto covers_name = [&](std::string_view name) {
    if (name.ends_with(port)) name.remove_suffix(port.size());
    return name == "*" || is_within(url.host(), name);
  };
  const auto covers_address = [&](const AddressRange& range) { return literal && range.contains(*literal); };
  return std::any_of(bypassed_names_.begin(), bypassed_names_.end(), covers_name) ||
         std::any_of(bypassed_ranges_.begin(), bypassed_ranges_.end(), covers_address);
}

}  // namespace weft::net
