#pragma once

#include <pthread.h>
#include <sched.h>

#include <cstdint>
#include <thread>

namespace weft {

// How many threads a setting asks for. The balance between handshakes and parsing differs from crawl to
// crawl, so by default each side gets a thread a core, and the system runs whichever has work.
inline size_t threads_for(uint32_t setting) {
  if (setting != 0) return setting;
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : std::thread::hardware_concurrency();
}

// Names the calling thread for tools such as `top -H` and `perf`.
inline void name_thread(const char* name) { pthread_setname_np(pthread_self(), name); }

}  // namespace weft
