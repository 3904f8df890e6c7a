#pragma once

#include <atomic>

#include "frontier/messages.hpp"
#include "store/io/file.hpp"

namespace weft {

// Keeps politeness whole across a kill. A wait that a host has just asked for is not committed for a second
// or so, and the time of the last request never is; the event loops write both here at once, without syncing.
// The file is a ring of checksummed slots, so it never grows. Any thread may write.
class PauseFile {
 public:
  static constexpr Duration heartbeat_interval = std::chrono::milliseconds(250);

  struct Wait {
    notice::Pause pause;
    // Set for a Crawl-delay, which only matters if the rules fetched at this time were never committed.
    std::optional<WallTime> rules_fetched_at;
  };

  // Reads what the last run left.
  PauseFile(const std::filesystem::path& path, WallTime now);

  // No earlier run spoke to any host after this. Nothing if there was none.
  std::optional<WallTime> quiet_since() const { return quiet_since_; }
  const std::vector<Wait>& unexpired() const { return unexpired_; }
  // Once those are committed, and before any note(). A Crawl-delay would otherwise start again at every run.
  void forget_waits() const;

  // Promises to be called again within the interval, or to stop fetching.
  void heartbeat(WallTime now) const;
  void stopped(WallTime now) const;
  void note(const Notice& notice);

 private:
  struct Slot {
    HostId host = 0;
    int64_t at_ms = 0;
    int64_t wait_ms = 0;
    uint64_t is_delay = 0;  // Whether the wait counts from the last request, and not from `at_ms`.
    uint64_t checksum = 0;

    uint64_t expected_checksum() const;
  };

  void write(size_t index, Slot slot) const;

  File file_;
  std::atomic<uint64_t> sequence_ = 0;
  std::optional<WallTime> quiet_since_;
  std::vector<Wait> unexpired_;
};

}  // namespace weft
