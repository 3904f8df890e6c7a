#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft::search {

// Folded words that stand next to each other, or a single one.
using Phrase = std::vector<std::string>;

// What `site:` names: markers that a page's URL must all have.
using SiteFilter = std::vector<std::string>;

// Two fingerprints that tell whether a query is a page's whole title.
struct TitleKey {
  uint32_t words = 0;    // A hash of its words alone.
  uint32_t literal = 0;  // A hash that includes punctuation, and so tells "operator+" from "operator-".

  static TitleKey of(std::string_view title);
};

struct Query {
  static constexpr size_t max_words = 64;

  std::vector<Phrase> required;
  std::vector<Phrase> excluded;
  std::vector<SiteFilter> sites;  // A result must match at least one, if there are any.
  std::vector<SiteFilter> excluded_sites;
  TitleKey as_title;

  // Every text is a query. Words past the limit are left out.
  static Query parse(std::string_view text);

  bool asks_for_nothing() const { return required.empty() && sites.empty(); }
};

// The markers by which `site:` finds a canonical URL, separated by spaces.
std::string site_markers(std::string_view url);

}  // namespace weft::search
