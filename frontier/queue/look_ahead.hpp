#pragma once

#include "frontier/queue/fetch_result.hpp"
#include "store/seen/settled_reader.hpp"

namespace weft {

// What the writer is likely to look up for some results. A parser thread lists it, and reads what lies on
// disk. The writer can then fetch the rest into its cache all at once, where it would otherwise wait for
// memory at each look-up. A key that is missing here or never used only costs time.
struct LookAhead {
  static LookAhead of(std::span<const FetchResult> results, const CrawlRules& rules,
                      const SettledReader& reader);

  // The writer calls this just before it takes the results.
  void prepare(CrawlStore& store) const;
  size_t bytes() const;

  std::vector<Fingerprint> keys;
  std::vector<uint64_t> counters;  // The low halves of their keys.
  SettledEntries settled;
};

}  // namespace weft
