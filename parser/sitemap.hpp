#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/time.hpp"
#include "core/url.hpp"

namespace weft {

// The limits of the sitemaps.org protocol.
inline constexpr size_t max_sitemap_urls = 50'000;
inline constexpr size_t max_sitemap_bytes = 50 << 20;

struct Sitemap {
  std::vector<std::string> pages;     // Canonical URLs.
  std::vector<std::string> sitemaps;  // The sitemaps that an index lists.
  std::string problem;                // Why reading stopped early; what came before is kept.
  std::vector<WallTime> lastmods;     // One for each of `pages`: see sitemap_dates.hpp.
};

// Reads an XML sitemap or index, a list of URLs, RSS or Atom, gzipped or not, telling them apart by content.
// `body` has had its content coding undone. Returns nothing if it is none of these. With `routes`, its
// pages keep theirs: see core/route.hpp.
std::optional<Sitemap> parse_sitemap(std::string_view body, const Url& url,
                                     std::string_view content_type = {}, bool routes = false);

}  // namespace weft
