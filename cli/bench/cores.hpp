#pragma once

#include <cstddef>
#include <vector>

namespace weft::cli {

// The cores of the crawler and of the server. The server gets those left over, or shares them all if none is.
struct CoreSplit {
  std::vector<int> crawler;
  std::vector<int> server;

  bool shared() const { return crawler == server; }
};

// Splits the cores that this process may use; 0 gives the crawler all of them. Throws UsageError if there are
// too few.
CoreSplit split_cores(size_t for_crawler);

}  // namespace weft::cli
