#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/address.hpp"
#include "core/url.hpp"
#include "engine/net/fault.hpp"

namespace weft::net {

struct Proxy {
  enum class Kind : uint8_t { http, socks5 };

  // "[SCHEME://][USER:PASSWORD@]HOST[:PORT]". Throws UsageError, naming `source` but never quoting `text`.
  static Proxy parse(std::string_view text, std::string_view source);

  bool has_credentials() const { return !user.empty() || !password.empty(); }
  // The value for Proxy-Authorization; empty if there are no credentials.
  std::string authorization() const;

  Kind kind = Kind::http;
  bool prefers_names = false;  // The scheme was socks5h, which asks the proxy to resolve names.
  std::string host;
  uint16_t port = 0;
  std::string user;
  std::string password;
};

inline Fault bad_credentials() {
  return {Failure::proxy_refused, "the proxy wants another user name or password"};
}

// Which proxy, if any, a URL goes through.
class ProxyRules {
 public:
  using Environment = std::function<const char*(const char* name)>;

  // `setting` is fetch.proxy.
  ProxyRules(const std::optional<std::string>& setting, const Environment& environment);

  // `address` is where the URL's host resolved to, if that is known yet.
  const Proxy* choose(UrlView url, const std::optional<Address>& address) const;

 private:
  bool bypasses(UrlView url) const;

  std::optional<Proxy> for_http_;
  std::optional<Proxy> for_https_;
  bool from_environment_;
  std::vector<std::string> bypassed_names_;  // "a.test", "a.test:8080" or "*"
  std::vector<AddressRange> bypassed_ranges_;
};

}  // namespace weft::net
