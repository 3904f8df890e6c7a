#pragma once

#include <vector>

#include "engine/net/cookies/cookie.hpp"

namespace weft::net {

// Chooses which of a site's cookies to go without when there is no room for all. Some sites set a new cookie
// on each page, and dropping the oldest would then end the login. The order is:
//
// 1. The user's own cookies.
// 2. Cookies that are not part of a series, such as seen_1, seen_2 and so on.
// 3. Those with more signs of a login: the HttpOnly attribute, and a name such as PHPSESSID.
// 4. Those nearest to being the first created or the last set. A session usually begins on the first page,
//    and a consent page checks for the cookie that it has just set.
class CookiePriority {
 public:
  // `cookies` are in the order of their creation.
  explicit CookiePriority(const std::vector<const Cookie*>& cookies);

  // The same cookies, with the most important first.
  const std::vector<const Cookie*>& order() const { return order_; }
  // How many of the first must be kept whatever their size: the user's own, and a few that are clearly a
  // login's.
  size_t essential() const { return essential_; }

 private:
  std::vector<const Cookie*> order_;
  size_t essential_ = 0;
};

}  // namespace weft::net
