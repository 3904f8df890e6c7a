#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/lru_cache.hpp"
#include "engine/net/cookies/cookie.hpp"

namespace weft::net {

// One loop's cookies, by registrable domain. A full site drops the cookies that CookiePriority puts last,
// and a full jar the site least recently visited. The user's own cookies are never dropped to make room.
class CookieJar {
 public:
  static constexpr size_t max_site_cookies = 150;
  static constexpr size_t max_site_bytes = 32 << 10;
  static constexpr size_t max_total_bytes = 16 << 20;
  // By default nginx and Apache refuse a header line over 8 KiB, and Tomcat and Jetty a whole head.
  static constexpr size_t max_request_head_bytes = 8 << 10;

  explicit CookieJar(const std::vector<Cookie>& from_file = {});

  // Takes a Set-Cookie header. True if the jar gained a cookie or a new value.
  bool store(std::string_view header, UrlView url, std::chrono::sys_seconds now);

  // Returns the cookies in the order to send them. The pointers are valid until the next store(). Some are
  // left out if they would make the request's head too large, where the user's own headers take
  // `header_bytes`.
  std::vector<const Cookie*> cookies_for(UrlView url, std::chrono::sys_seconds now, size_t header_bytes = 0);

  // Whether a Set-Cookie header names one of the user's own cookies.
  bool renews_secret(std::string_view header, UrlView url) const;

 private:
  using Site = std::vector<Cookie>;  // Oldest first.

  Site* find_site(std::string_view domain);

  std::map<std::string, Site, std::less<>> users_sites_;
  LruCache<Site> sites_{max_total_bytes};
  size_t total_bytes_ = 0;  // The size of all cookies in sites_.
  uint64_t cookies_set_ = 0;
};

}  // namespace weft::net
