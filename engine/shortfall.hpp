#pragma once

#include "engine/ending.hpp"

namespace weft {

// How much of what a crawl was asked for it has failed to fetch. Only pages count, and only those of a seed's
// origin or of one in scope that has given a page. So dead outside links do not, and nor do pages that the
// site says are missing or private, URLs that the crawl's own rules skip, or those still queued.
struct Shortfall {
  bool is_most = false;
  std::string missed;   // How many were missed and why, in words. It is empty if they are few.
  std::string refused;  // A note on the URLs that may need a login, if they outnumber the pages.
};

// Reads the crawl's records, so it gives the same answer in any later run. Of a large crawl it reads a
// sample.
Shortfall measure_shortfall(const EndingFacts& facts);

}  // namespace weft
