#pragma once

#include <thread>

#include "engine/pipeline.hpp"

namespace weft {

// The threads between the event loops and the writer. They decode, parse, filter links and compress records:
// all the work on a page that needs nothing but the page.
class ParserPool {
 public:
  ParserPool(Pipeline& pipeline, size_t threads);
  ~ParserPool();

  // Parses what is waiting until `deadline`, drops the rest, and returns when the threads have ended.
  void stop(Instant deadline);

 private:
  void work();

  Pipeline& pipeline_;
  std::atomic<Instant> deadline_{Instant::max()};
  std::vector<std::thread> threads_;
};

}  // namespace weft
