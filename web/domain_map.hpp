#pragma once

#include <atomic>
#include <filesystem>
#include <future>
#include <optional>

#include "core/settings.hpp"

namespace weft::web {

// The answer to /api/domains. It takes a scan of the whole crawl, so it is made in the background and kept.
// Safe from any thread.
class DomainMap {
 public:
  DomainMap(std::vector<std::filesystem::path> directories, WalkGroup group);
  ~DomainMap();

  // Returns the latest map, or nothing while the first is being made. `records` is how many the crawl has
  // now: if that has changed, a new scan starts.
  std::optional<std::string> json(uint64_t records);

 private:
  std::string make() const;

  const std::vector<std::filesystem::path> directories_;
  const WalkGroup group_;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  std::optional<std::string> latest_;
  uint64_t records_ = UINT64_MAX;  // How many the crawl had when the last scan began.
  std::future<std::string> scan_;
};

}  // namespace weft::web
