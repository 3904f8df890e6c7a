#pragma once

#include "core/response.hpp"

namespace weft {

// A host that asks for this long a wait, by Crawl-delay or Retry-After, is set aside.
inline constexpr Duration longest_wait = std::chrono::hours(1);

// The same for a rest at a host whose URLs are only wanted for their status. They are then reported as
// unchecked, which serves better than a wait.
inline constexpr Duration longest_wait_for_link_checks = std::chrono::seconds(30);

// An origin that was given up on is tried again after this long, if it is still getting URLs.
inline constexpr Duration give_up_time = std::chrono::hours(1);

// RFC 9309 2.4 lets a robots.txt be cached for this long.
inline constexpr Duration robots_lifetime = std::chrono::hours(24);

// 429 and 503 ask the crawler to leave the whole host alone, and not only the one URL.
inline bool asks_for_rest(uint16_t status) { return status == 429 || status == 503; }

// How many more attempts a URL gets, at most, after a first that ended like this.
uint32_t retries_for(const Response& response, uint32_t configured);

}  // namespace weft
