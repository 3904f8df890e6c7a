#pragma once

#include <span>

#include "search/index/schema.hpp"
#include "search/results.hpp"
#include "search/retrieval/candidates.hpp"

namespace weft::search {

// Reads the matches' records, and makes of each what the user is shown. A match of an earlier ranking is
// left out if the crawl has since found its page or image gone.
std::vector<Hit> make_hits(Sqlite& database, const Crawls& crawls, const Collection& collection,
                           const Query& query, const Terms& terms, std::span<const Candidate> matches);

}  // namespace weft::search
