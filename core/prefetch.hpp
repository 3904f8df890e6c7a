#pragma once

namespace weft {

// Starts loading the cache line at `address`. GCC 12 finds that a function which only prefetches has no
// effect, and drops the calls to it; the empty statement gives it one.
inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

}  // namespace weft
