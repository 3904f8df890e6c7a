#pragma once

#include "engine/crawl.hpp"
#include "frontier/health/crawl_health.hpp"
#include "frontier/rules/scope.hpp"
#include "store/crawl_store.hpp"

namespace weft {

// Whether a crawl with nothing left to do got nothing from its seeds.
bool fetched_nothing(const Totals& totals, const Settings& settings);

// What the last lines of a run are made from.
struct EndingFacts {
  const Settings& settings;
  CrawlStore& store;
  const Scope& scope;
  const CrawlHealth& health;
  uint64_t pages_elsewhere = 0;  // What the other shards of a cluster hold.
};

// Sets the summary's ending, explanation and notes for a run that has stopped for `ending`. If it finished or
// met a limit without most of what was asked for, the summary's ending is `incomplete` instead.
void explain_ending(Ending ending, const EndingFacts& facts, CrawlSummary& summary);

}  // namespace weft
