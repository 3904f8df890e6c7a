#include "core/logins.hpp"

#include "core/ascii.hpp"
#include "core/domain.hpp"

namespace weft {

bool is_public_header(std::string_view name) {
  return ascii::has_token(
      "accept accept-charset accept-datetime accept-encoding accept-language cache-control dnt from pragma "
      "prefer save-data sec-gpc upgrade-insecure-requests",
      name);
}

bool holds_secret(const AccessSettings& table) {
  return !table.user.empty() || !table.password.empty() || !table.bearer.empty() ||
         std::ranges::any_of(table.headers,
                             [](const auto& header) { return !is_public_header(header.first); });
}

bool has_login_at(const Settings& settings, std::string_view host) {
  if (settings.login_hosts.empty()) return false;
  host = without_trailing_dot(host);
  if (settings.login_hosts.contains(host)) return true;
  for (size_t dot = host.find('.'); dot != npos; dot = host.find('.', dot + 1)) {
    if (settings.login_hosts.contains("*" + std::string(host.substr(dot)))) return true;
  }
  return false;
}

}  // namespace weft
