#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "parser/sitemap.hpp"

namespace weft {

// The root elements of a sitemap, a sitemap index and the three kinds of feed, without a namespace prefix.
inline constexpr std::array<std::string_view, 5> sitemap_roots = {"urlset", "sitemapindex", "rss", "RDF",
                                                                  "feed"};

// Gathers a sitemap's URLs, whatever its format, up to the protocol's limit.
class SitemapList {
 public:
  enum class Kind { page, sitemap };

  SitemapList(Url base, bool routes) : base_(std::move(base)), keeps_routes_(routes) {}

  // Ignores what is not a URL.
  void add(Kind kind, std::string_view location, const Url& base);
  void add(Kind kind, std::string_view location) { add(kind, location, base_); }
  size_t pages() const { return sitemap_.pages.size(); }
  // Gives a date to the pages from number `first` on.
  void date_pages(size_t first, WallTime lastmod);
  const Url& base() const { return base_; }
  // The first problem is the one that is kept.
  void stop(std::string problem);
  bool stopped() const { return !sitemap_.problem.empty(); }
  Sitemap take() { return std::move(sitemap_); }

 private:
  Url base_;
  bool keeps_routes_;
  Sitemap sitemap_;
};

// False if the root element is not that of a sitemap, an index or a feed. `xml` is UTF-8, whatever it
// declares.
bool read_sitemap_xml(std::string_view xml, SitemapList& list);

}  // namespace weft
