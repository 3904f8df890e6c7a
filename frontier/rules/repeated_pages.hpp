#pragma once

#include <cstdint>
#include <string_view>

#include "core/records.hpp"

namespace weft {

// A server that answers every path with one page turns each relative link into a longer URL. This follows a
// chain of links, and tells when its pages have been alike for too long.
struct RepeatedPages {
  // These two are hashes of the last page in the chain.
  uint32_t body = 0;
  uint32_t menu = 0;   // This covers its links to directories below it, and is 0 if it has none.
  uint8_t weight = 0;  // Grows with each page in a row that was like the one before.

  // The state of the chain once it has gone on from `parent` to `page`.
  RepeatedPages after(const Page& page, std::string_view parent) const;
  // Whether the pages have been alike for too long, and a link from the last one, `parent`, goes deeper.
  bool is_trap(std::string_view url, std::string_view parent) const;

  bool operator==(const RepeatedPages&) const = default;
};

}  // namespace weft
