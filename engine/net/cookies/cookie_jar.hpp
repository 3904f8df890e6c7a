#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/net/cookies/cookie.hpp"
#include "engine/net/lru_cache.hpp"

namespace weft::net {

// One loop's cookies, by registrable domain. A full site drops its oldest cookie, and a full jar the site
// least recently visited. The user's own cookies are never dropped to make room.
class CookieJar {
 public:
  static constexpr size_t max_site_cookies = 150;
  static constexpr size_t max_site_bytes = 32 << 10;
  static constexpr size_t max_total_bytes = 16 << 20;

  explicit CookieJar(const std::vector<Cookie>& from_file = {});

  // Takes a Set-Cookie header. True if the jar gained a cookie or a new value.
  bool store(std::string_view header, UrlView url, std::chrono::sys_seconds now);

  // Returns the cookies in the order to send them. The pointers are valid until the next store().
  std::vector<const Cookie*> cookies_for(UrlView url, std::chrono::sys_seconds now);

  // Whether a Set-Cookie header names one of the user's own cookies.
  bool renews_secret(std::string_view header, UrlView url) const;

 private:
  using Site = std::vector<Cookie>;  // Oldest first.

  Site* find_site(std::string_view domain);

  std::map<std::string, Site, std::less<>> users_sites_;
  LruCache<Site> sites_{max_total_bytes};
  size_t total_bytes_ = 0;  // The size of all cookies in sites_.
};

}  // namespace weft::net
