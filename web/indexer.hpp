#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "search/index.hpp"

namespace weft::web {

// Keeps an index up to date on a thread of its own, which rests several times as long as it works.
class Indexer {
 public:
  struct Report {
    search::Progress progress;  // Its step is empty between updates.
    std::string error;          // Why the last update failed.
  };

  explicit Indexer(const std::vector<std::filesystem::path>& directories);

  Report report() const;
  void ask_for_rebuild();

 private:
  void run(const std::stop_token& stop);
  void update(const std::stop_token& stop, bool rebuild);

  search::Index index_;
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  Report report_;
  bool damaged_ = false;
  std::jthread thread_;
};

}  // namespace weft::web
