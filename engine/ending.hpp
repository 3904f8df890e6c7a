#pragma once

#include "engine/crawl.hpp"
#include "store/crawl_store.hpp"

namespace weft {

// Whether a crawl with nothing left to do got nothing from its seeds.
bool fetched_nothing(const Totals& totals, const Settings& settings);

// The ending in a sentence. For an outage, `trouble` is the error by which it showed itself.
std::string describe_ending(Ending ending, const Settings& settings, CrawlStore& store,
                            std::string_view trouble);

}  // namespace weft
