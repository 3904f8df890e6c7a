#pragma once

#include "search/index.hpp"
#include "search/index/schema.hpp"

namespace weft::search {

// A link counts for the page at the end of its redirects, if there are at most this many.
constexpr int max_redirects = 20;

// All that decides a page's rows in the full-text tables.
struct Entry {
  RecordRef record;
  uint64_t digest = 0;  // 0 if the page stays out of search.
  int band = 0;
  Rank rank = 0;
  std::string anchors;
  std::string images;       // Which of the page's images are indexed through it: a uint16_t index for each.
  uint64_t parts_hash = 0;  // A hash of its encoded PageText.
  Node same_text_as = 0;    // The page that stands for all that have its main text. It may be this one.
  Node original = 0;        // The same, unless that page is a variant of yet another.
};

// Goes over the whole catalogue, and returns the entry that each node should have, up to its `images`.
// Updates `inlinks`.
std::vector<Entry> analyse_links(Sqlite& database, const OnProgress& on_progress);

}  // namespace weft::search
