#pragma once

#include <deque>
#include <string>

#include "frontier/health/network_health.hpp"
#include "store/crawl_store.hpp"

namespace weft {

// The writer's part in telling a dead host from an outage. It carries the evidence from one run to the next,
// because a resumed crawl may have only dead hosts left, and it holds the news of an outage for the engine.
class CrawlHealth {
 public:
  // Loads what the last run saved.
  explicit CrawlHealth(CrawlStore& store);

  // The event loops use this from their own threads.
  NetworkHealth& network() { return network_; }

  // A few origins that have given pages lately, with the oldest first. They are the next run's probe targets.
  const std::deque<std::string>& probe_targets() const { return origins_; }
  // Once there are enough targets, only the first page of each block of records replaces one.
  void note_page(std::string_view url, bool first_in_block);

  // The error by which an outage showed itself, once one has lasted too long.
  const std::optional<std::string>& outage() const { return outage_; }
  void note_outage(std::string error) { outage_ = std::move(error); }

  void save(CrawlStore& store) const;

 private:
  NetworkHealth network_;
  std::deque<std::string> origins_;
  std::optional<std::string> outage_;
};

}  // namespace weft
