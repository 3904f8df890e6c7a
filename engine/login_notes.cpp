#include "engine/login_notes.hpp"

#include <fmt/core.h>

#include "core/ascii.hpp"
#include "core/error.hpp"
#include "engine/net/cookies/cookie.hpp"

namespace weft {
namespace {

constexpr size_t most_login_notes = 3;

std::string credentials_of(const Settings& settings) {
  if (settings.fetch.cookie_file.empty()) return "the credentials in `access`";
  return "the cookie file " + settings.fetch.cookie_file.string();
}

// A cookie file may hold only preferences. These are its cookies whose names say that they hold a login.
std::vector<net::Cookie> login_cookies(const Settings& settings) {
  std::vector<net::Cookie> cookies;
  try {
    if (!settings.fetch.cookie_file.empty()) cookies = net::read_cookie_file(settings.fetch.cookie_file);
  } catch (const UsageError&) {
    return {};  // The file has changed since the run began, which is no reason to withhold the summary.
  }
  std::erase_if(cookies, [](const net::Cookie& cookie) {
    const std::string name = ascii::lowered(cookie.name);
    return name.find("logged") == std::string::npos && name.find("login") == std::string::npos;
  });
  return cookies;
}

}  // namespace

std::string describe_lost_login(const Settings& settings, const notice::LoginLost& lost) {
  return fmt::format("The login at {} was lost: {}. Its URLs are still queued. Renew {}, then resume.",
                     lost.host, lost.evidence, credentials_of(settings));
}

std::vector<std::string> login_notes(const Settings& settings, const CrawlHealth& health) {
  if (health.lost_login() || health.suspect_logins().empty()) return {};
  const std::vector<net::Cookie> cookies = login_cookies(settings);
  std::vector<std::string> notes;
  for (const auto& suspect : health.suspect_logins()) {
    const std::string& host = suspect.first;
    const auto is_for_host = [&](const net::Cookie& cookie) {
      return host == cookie.domain || (!cookie.host_only && host.ends_with("." + cookie.domain));
    };
    if (!suspect.second.empty()) {
      notes.push_back(fmt::format("The login at {} seems not to have worked: {}. Renew {}, then recrawl.",
                                  host, suspect.second, credentials_of(settings)));
    } else if (std::ranges::any_of(cookies, is_for_host)) {
      notes.push_back(
          fmt::format("The login at {} may not have worked: no page has a link for logging out. If the pages "
                      "are those that a stranger gets, renew {}, then recrawl.",
                      host, credentials_of(settings)));
    }
    if (notes.size() == most_login_notes) break;
  }
  return notes;
}

}  // namespace weft
