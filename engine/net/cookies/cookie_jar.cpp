#include "engine/net/cookies/cookie_jar.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/domain.hpp"

namespace weft::net {
namespace {

using std::chrono::sys_seconds;
using Site = std::vector<Cookie>;

constexpr size_t site_overhead_bytes = 256;

size_t bytes_of(const Site& site) {
  size_t bytes = 0;
  for (const Cookie& cookie : site) {
    if (cookie.secret) continue;
    bytes +=
        sizeof cookie + cookie.name.size() + cookie.value.size() + cookie.domain.size() + cookie.path.size();
  }
  return bytes;
}

// True if `site` gained a cookie or a value.
bool put(Site& site, Cookie cookie, bool over_tls) {
  const auto old = std::find_if(site.begin(), site.end(), [&](const Cookie& other) {
    return other.name == cookie.name && other.domain == cookie.domain && other.path == cookie.path;
  });
  if (old == site.end()) {
    site.push_back(std::move(cookie));
    return true;
  }
  if (old->secure_only && !over_tls) return false;
  const bool changed = old->value != cookie.value;
  cookie.secret |= old->secret;
  *old = std::move(cookie);
  return changed;
}

void shrink(Site& site) {
  const auto from_server = [](const Cookie& cookie) { return !cookie.secret; };
  while (static_cast<size_t>(std::count_if(site.begin(), site.end(), from_server)) >
             CookieJar::max_site_cookies ||
         bytes_of(site) > CookieJar::max_site_bytes) {
    site.erase(std::find_if(site.begin(), site.end(), from_server));
  }
}

}  // namespace

CookieJar::CookieJar(const std::vector<Cookie>& from_file) {
  for (const Cookie& cookie : from_file) {
    put(users_sites_[std::string(registrable_domain(cookie.domain))], cookie, true);
  }
}

bool CookieJar::store(std::string_view header, UrlView url, sys_seconds now) {
  auto cookie = parse_set_cookie(header, url, now);
  if (!cookie) return false;
  const std::string_view domain = registrable_domain(url.host());
  Site* site = find_site(domain);
  if (site == nullptr) {
    site = &sites_[domain];
    total_bytes_ += site_overhead_bytes;
  }
  const size_t bytes_before = bytes_of(*site);
  const bool alive = cookie->expires > now;
  const auto expired = [now](const Cookie& other) { return other.expires <= now; };
  std::erase_if(*site, expired);
  const bool changed = put(*site, std::move(*cookie), url.secure());
  std::erase_if(*site, expired);
  shrink(*site);
  if (!users_sites_.contains(domain)) total_bytes_ += bytes_of(*site) - bytes_before;
  while (total_bytes_ > max_total_bytes) total_bytes_ -= bytes_of(sites_.pop_oldest()) + site_overhead_bytes;
  return changed && alive;
}

std::vector<const Cookie*> CookieJar::cookies_for(UrlView url, sys_seconds now) {
  if (sites_.empty() && users_sites_.empty()) return {};
  const Site* site = find_site(registrable_domain(url.host()));
  if (site == nullptr) return {};
  std::vector<const Cookie*> cookies;
  for (const Cookie& cookie : *site) {
    if (cookie.expires > now && cookie.matches(url)) cookies.push_back(&cookie);
  }
  std::stable_sort(cookies.begin(), cookies.end(),
                   [](const Cookie* a, const Cookie* b) { return a->path.size() > b->path.size(); });
  return cookies;
}

bool CookieJar::renews_secret(std::string_view header, UrlView url) const {
  if (users_sites_.empty()) return false;
  const auto site = users_sites_.find(registrable_domain(url.host()));
  const std::string_view name = ascii::trim(ascii::take_field(header, '='));
  return site != users_sites_.end() &&
         std::any_of(site->second.begin(), site->second.end(),
                     [name](const Cookie& cookie) { return cookie.secret && cookie.name == name; });
}

CookieJar::Site* CookieJar::find_site(std::string_view domain) {
  const auto users = users_sites_.find(domain);
  return users != users_sites_.end() ? &users->second : sites_.find(domain);
}

}  // namespace weft::net
