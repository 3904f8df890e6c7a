#pragma once

#include <atomic>
#include <future>
#include <map>
#include <optional>

#include "core/settings.hpp"
#include "store/crawl_reader.hpp"

namespace weft::web {

// The answers to /api/domains. A map takes a scan of the whole crawl, so it is made in the background and
// kept. Safe from any thread.
class DomainMap {
 public:
  DomainMap(std::vector<std::filesystem::path> directories, WalkGroup group);
  ~DomainMap();

  // Returns the latest map, or nothing while the first is being made. If the crawl has grown since, a new
  // scan starts. The domains are left out if the caller has this version already.
  std::optional<std::string> json(uint64_t known_version);

  // Every link of one domain, heaviest first. Returns nothing if the latest map lacks the domain.
  std::optional<std::string> links_json(std::string_view domain);

 private:
  struct Snapshot {
    uint64_t version = 0;  // It grows with the number of records, and is never 0.
    size_t total = 0;
    std::string domains;                                    // A JSON array.
    std::map<std::string, std::string, std::less<>> links;  // A JSON array for each domain.
    Instant rest_until;                                     // No scan starts before this.
  };

  Snapshot make() const;
  void collect_scan(Duration timeout);

  const std::vector<std::filesystem::path> directories_;
  const WalkGroup group_;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  std::vector<CrawlReader> crawls_;  // They only tell when there are new records. A scan opens its own.
  std::optional<Snapshot> latest_;
  std::future<Snapshot> scan_;
};

}  // namespace weft::web
