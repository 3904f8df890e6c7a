#pragma once

#include <algorithm>

#include "core/time.hpp"

namespace weft {

// How long to wait after `failures` in a row. The wait starts at `base` and doubles with each further
// failure, up to 64 times `base`. `random` adds up to a quarter, so that retries do not come in step.
inline Duration backoff(Duration base, uint32_t failures, uint64_t random) {
  constexpr uint32_t most_doublings = 6;
  const Duration doubled = base * (1U << std::min(std::max(failures, 1U) - 1, most_doublings));
  return doubled + doubled / 1024 * static_cast<int>(random % 256);
}

}  // namespace weft
