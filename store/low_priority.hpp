#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <future>

#include "store/crawl_reader.hpp"

namespace weft {

inline bool any_is_running(const std::vector<CrawlReader>& crawls) {
  return std::any_of(crawls.begin(), crawls.end(),
                     [](const CrawlReader& crawl) { return crawl.status().state == "running"; });
}

// Runs `work` to its end. If one of the crawls is running, it does so at the lowest priority, so that reading
// a crawl never slows it.
inline void run_below_crawls(const std::vector<CrawlReader>& crawls, const std::function<void()>& work) {
  if (!any_is_running(crawls)) return work();
  // On Linux a nice value belongs to one thread, and can't be lowered again. So the work gets a thread.
  std::async(std::launch::async, [&] {
    setpriority(PRIO_PROCESS, gettid(), 19);
    work();
  }).get();
}

}  // namespace weft
