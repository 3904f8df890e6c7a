#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/records.hpp"

namespace weft {

// Counts over the whole life of a crawl, committed with its records. Superseded records don't count.
struct Totals {
  uint64_t pages = 0;
  uint64_t queued = 0;
  uint64_t skipped = 0;
  uint64_t hosts = 0;
  uint64_t sitemaps = 0;         // Sitemap files that could be read.
  uint64_t faulty_sitemaps = 0;  // Sitemap files that could not be read to their end.
  uint64_t bytes = 0;            // The size of all decoded bodies, counting each fetch.
  uint64_t running_ms = 0;
  uint64_t pass = 0;  // 0 in the first crawl, then one more for each recrawl.
  // The pages that got no response at all. Those that format version 1 recorded are not among them.
  uint64_t unanswered = 0;
  std::array<uint64_t, outcome_names.size()> outcomes{};
  std::array<uint64_t, skip_reason_names.size()> skip_reasons{};
  std::array<uint64_t, change_names.size()> changes{};  // In the latest pass.
  bool operator==(const Totals&) const = default;

  // The pages that count towards scope.max_pages.
  uint64_t answered() const { return pages - unanswered; }
};

struct HostActivity {
  std::string host;
  uint64_t queued = 0;
  uint64_t fetched = 0;     // Its pages in the export.
  double mean_ms = 0;       // Per response.
  double tail_seconds = 0;  // How long its queue will take at its pace.
  std::string waiting_for;  // Such as "delay 1s" or "Retry-After, 40s left".

  // `tail_seconds` is made of these two, which are not published.
  double wait_seconds = 0;
  double seconds_per_url = 0;

  void set_queued(uint64_t urls) {
    queued = urls;
    tail_seconds = wait_seconds + static_cast<double>(urls) * seconds_per_url;
  }
};

// What can limit a running crawl.
inline constexpr std::array<std::string_view, 9> limit_names = {
    "politeness", "failures", "dns", "network", "parsing", "rendering", "disk", "cluster", "seeds"};

struct RateSample {
  WallTime at;
  double pages_per_second = 0;
  double bytes_per_second = 0;
  uint64_t queued = 0;
};

struct ShardActivity {
  uint32_t shard = 0;
  std::string state;
  uint64_t pages = 0;
  uint64_t queued = 0;
  uint64_t outbox = 0;  // Batches of links that their owners have not yet committed.
  double pages_per_second = 0;
};

// The live figures that a running crawl publishes once a second. The last ones stay on disk when it ends.
struct Activity {
  WallTime at;
  double pages_per_second = 0;
  double bytes_per_second = 0;
  uint64_t in_flight = 0;
  uint64_t active_hosts = 0;
  uint64_t seeds_waiting = 0;      // The seeds of a long list that are yet to be queued.
  std::string limited_by;          // One of `limit_names`, or empty when idle.
  std::string explanation;         // The limit in a sentence, or why the crawl ended.
  bool incomplete = false;         // The last run ended without most of what was asked for.
  std::vector<std::string> notes;  // What else a user should know of the last run, a sentence or two each.
  std::vector<HostActivity> longest_tails;
  std::vector<HostActivity> busiest_hosts;
  std::vector<HostActivity> slowest_hosts;
  std::vector<RateSample> history;    // The last five minutes, oldest first.
  std::vector<ShardActivity> shards;  // Empty on a single machine.

  // Whether these are the figures of a run at work, and not those of one that has ended.
  bool is_live() const { return !limited_by.empty(); }
  // Clears all that is true only of a run at work: its rates, its limit, and what its queues wait for.
  void drop_live_figures();
};

// A finished crawl has nothing queued, and a damaged one has lost its state.mdb.
inline constexpr auto state_names =
    std::to_array<std::string_view>({"running", "stopped", "finished", "damaged"});

struct CrawlStatus {
  std::string state;  // One of `state_names`.
  Totals totals;
  Activity activity;
  // For how long a running crawl has published nothing, as when it is suspended. Zero unless that is overdue.
  std::chrono::milliseconds silence{};
};

// The status of a crawl whose writer's lock is held, given what it last published and when its run began.
CrawlStatus running_status(const Totals& totals, Activity published, WallTime run_began, WallTime now);

// One JSON object, as `weft status --json` prints it.
std::string to_json(const CrawlStatus& status);

// Replaces the activity file of the crawl in `directory`.
void publish_activity(const std::filesystem::path& directory, const Activity& activity);
// Empty if the file is missing or unreadable, since it is only a hint.
Activity read_activity(const std::filesystem::path& directory);

}  // namespace weft
