#pragma once

#include "search/index/schema.hpp"
#include "search/results.hpp"

namespace weft::search {

// Lists the pages that link to a URL, in the order in which the crawl first recorded them.
//
// The table `inlinks` has the count and the first few for each URL with a record. The later ones, and those
// of a URL without a record, are found by going through the links of every page.
Inlinks find_inlinks(Sqlite& database, const Crawls& crawls, std::string_view url, size_t offset,
                     size_t limit);

}  // namespace weft::search
