#include "engine/login_hosts.hpp"

#include "core/logins.hpp"
#include "engine/net/cookies/cookie.hpp"

namespace weft {

decltype(Settings::login_hosts) find_login_hosts(const Settings& settings) {
  decltype(Settings::login_hosts) hosts;
  for (const AccessSettings& table : settings.access) {
    if (!holds_secret(table)) continue;
    for (const std::string& pattern : table.hosts)
      hosts.insert(pattern.ends_with(']') ? pattern : pattern.substr(0, pattern.rfind(':')));  // Any port.
  }
  if (settings.fetch.cookie_file.empty()) return hosts;
  for (const net::Cookie& cookie : net::read_cookie_file(settings.fetch.cookie_file)) {
    hosts.insert(cookie.domain);
    if (!cookie.host_only) hosts.insert("*." + cookie.domain);
  }
  return hosts;
}

}  // namespace weft
