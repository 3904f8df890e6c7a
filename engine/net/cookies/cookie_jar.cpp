#include "engine/net/cookies/cookie_jar.hpp"

#include <algorithm>
#include <set>

#include "core/ascii.hpp"
#include "core/domain.hpp"
#include "engine/net/cookies/cookie_priority.hpp"

namespace weft::net {
namespace {

using std::chrono::sys_seconds;
using Site = std::vector<Cookie>;

constexpr size_t site_overhead_bytes = 256;
// This is ample for the headers that Weft sends, and for those that a CDN adds on the way.
constexpr size_t standard_head_bytes = 1 << 10;

size_t stored_bytes(const Cookie& cookie) {
  return sizeof cookie + cookie.name.size() + cookie.value.size() + cookie.domain.size() + cookie.path.size();
}

size_t sent_bytes(const Cookie& cookie) {
  return cookie.name.size() + cookie.value.size() + 3;
}  // "=" and "; "

size_t bytes_of(const Site& site) {
  size_t bytes = 0;
  for (const Cookie& cookie : site) {
    if (!cookie.secret) bytes += stored_bytes(cookie);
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

// A site that passes a limit is cut to three quarters of it, so that its cookies are seldom ranked.
void shrink(Site& site) {
  size_t count = std::ranges::count(site, false, &Cookie::secret);
  size_t bytes = bytes_of(site);
  if (count <= CookieJar::max_site_cookies && bytes <= CookieJar::max_site_bytes) return;
  std::vector<const Cookie*> cookies;
  for (const Cookie& cookie : site) cookies.push_back(&cookie);
  cookies = CookiePriority(cookies).order();
  while (count > CookieJar::max_site_cookies * 3 / 4 || bytes > CookieJar::max_site_bytes * 3 / 4) {
    --count;
    bytes -= stored_bytes(*cookies.back());
    cookies.pop_back();
  }
  std::ranges::sort(cookies);  // Their addresses are in the order of creation.
  Site kept;
  for (const Cookie* cookie : cookies) kept.push_back(*cookie);
  site = std::move(kept);
}

// Leaves out what does not fit into a request head that has `head_bytes` without any cookies.
void fit_request(std::vector<const Cookie*>& cookies, size_t head_bytes) {
  size_t limit = CookieJar::max_request_head_bytes;
  size_t all_bytes = head_bytes;
  for (const Cookie* cookie : cookies) all_bytes += sent_bytes(*cookie);
  if (all_bytes <= limit) return;

  const CookiePriority priority(cookies);
  const std::vector<const Cookie*>& order = priority.order();
  size_t login_bytes = 0;
  for (size_t i = 0; i < priority.essential(); ++i) login_bytes += sent_bytes(*order[i]);
  // A site whose login alone passes the usual limit must have a higher one.
  if (login_bytes > limit) limit *= 2;
  head_bytes += login_bytes;
  std::set<const Cookie*> left_out;
  for (size_t i = priority.essential(); i < order.size(); ++i) {
    if (head_bytes + sent_bytes(*order[i]) <= limit) {
      head_bytes += sent_bytes(*order[i]);
    } else {
      left_out.insert(order[i]);
    }
  }
  std::erase_if(cookies, [&](const Cookie* cookie) { return left_out.contains(cookie); });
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
  cookie->last_set = ++cookies_set_;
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

std::vector<const Cookie*> CookieJar::cookies_for(UrlView url, sys_seconds now, size_t header_bytes) {
  if (sites_.empty() && users_sites_.empty()) return {};
  const Site* site = find_site(registrable_domain(url.host()));
  if (site == nullptr) return {};
  std::vector<const Cookie*> cookies;
  for (const Cookie& cookie : *site) {
    if (cookie.expires > now && cookie.matches(url)) cookies.push_back(&cookie);
  }
  fit_request(cookies, standard_head_bytes + url.str().size() + header_bytes);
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
