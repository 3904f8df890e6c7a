#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/hash.hpp"
#include "core/url.hpp"

namespace weft {

struct Provenance;

// URLs that differ only in a session id or the order of their parameters, and so most likely give
// one page. They are never merged, since they might not. Instead, only `allowance` pages may each bring new
// members of a family, and later members are skipped as a trap.
struct UrlFamily {
  Hash128 key;
  uint32_t allowance = 0;
  std::string_view differing_in;  // For the skipped record's detail.
};

// A URL has a family if it carries a session id, or adds to the parameters of the page that links to
// it.
std::optional<UrlFamily> find_family(UrlView url, const Provenance& provenance);

}  // namespace weft
