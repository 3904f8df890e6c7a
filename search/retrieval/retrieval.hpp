#pragma once

#include "search/index.hpp"
#include "search/index/schema.hpp"
#include "search/retrieval/ranking.hpp"

namespace weft::search {

// Answers with the rows that match the whole query. If there are none, it answers with those that match part
// of it, and looks for a better spelling.
Results retrieve(Sqlite& database, const Crawls& crawls, const Request& request, Rankings& rankings);

}  // namespace weft::search
