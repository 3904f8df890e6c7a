#pragma once

#include "core/compact_hash_set.hpp"
#include "core/records.hpp"

namespace weft::reports {

// What a page that came with status 200 really is.
enum class PageNature : uint8_t {
  ordinary,
  not_found,  // The site's way of saying that there is no such page: a "soft 404".
  catch_all,  // The home page or an application's shell, which the site gives for any URL that it lacks.
};

// Recognises not-found pages, by their likeness to what the site answered to a decoy, or else by their words.
class NotFoundPages {
 public:
  // Show it every page record before asking it anything.
  void learn(const Page& page);

  PageNature nature_of(const Page& page) const;
  // Whether the site of `from` redirects a request for a missing page to `to`.
  bool sends_missing_pages(std::string_view from, std::string_view to) const;

 private:
  CompactHashSet decoy_origins_;  // Those that answered a decoy with a page.
  // The signatures of those pages, of the ones among them that have next to no words, and of home pages.
  CompactHashSet decoys_;
  CompactHashSet blank_decoys_;
  CompactHashSet homes_;
  CompactHashSet decoy_redirects_;
};

// Whether the URL is "/", or an index file there.
bool is_home_url(std::string_view url);

// Whether the URL is that of a not-found page itself, as "/404.html" is. A link to it means to show it.
bool names_not_found_page(std::string_view url);

}  // namespace weft::reports
