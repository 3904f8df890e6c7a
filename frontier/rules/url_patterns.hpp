#pragma once

#include <array>
#include <boost/container/small_vector.hpp>

#include "store/seen/fingerprint.hpp"

// The patterns that a URL belongs to. PatternYield counts what each pattern's pages have been worth.
namespace weft {

struct UrlPattern {
  enum class Kind : uint8_t {
    // The URLs that have a query belong to these.
    form,            // /index.php?action=*&title=*    One path, and one set of parameter names.
    value_in_form,   // /index.php?action=edit&title=*
    name_on_path,    // /index.php?...action=*
    value_anywhere,  // /*?...action=edit
    name_anywhere,   // /*?...action=*
    // Those that have none belong to these.
    folder,  // /wiki/Special:*
    leaf,    // /blog/*/print
    // A URL that differs from the page that links to it only in numbers or tokens belongs to this.
    series,        // /news?page=*
    token_series,  // /news?time=*   The same, if one of the differences is a time or a long token.
  };
  static constexpr uint8_t none = UINT8_MAX;

  Kind kind = Kind::form;
  std::string name;  // As in the examples above. It is unique within a host.
  // The places in the list of up to two patterns that lie within this one. A wide pattern is tried on
  // different narrow ones, so many failures of action=edit count as one against action=*.
  std::array<uint8_t, 2> narrower{none, none};
};

// NOLINTNEXTLINE(bugprone-exception-escape): Moving a small_vector never needs more room than it had.
struct UrlPatterns {
  static constexpr size_t usual_count = 5;
  using List = boost::container::small_vector<UrlPattern, usual_count>;

  List list;
  // The URL is the next page of a listing. Its series is then its only pattern, because what lies behind
  // one listing can't be judged by another.
  bool is_next_page = false;
};

// `parent` is the page that links to `url`. Unless it is `barren`, only a next page is put in a series.
UrlPatterns patterns_of(UrlView url, std::string_view parent, bool barren);

// One broad name for the URL, such as "/blog/*" or "/index.php?*", for the crawl's summary.
std::string outline_of(UrlView url);

// The names of the URL's parameters in order, as in "?action=*&title=*". It is empty if there is no query.
std::string parameter_names(UrlView url);

}  // namespace weft
