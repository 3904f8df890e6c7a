#pragma once

#include <atomic>

#include "frontier/messages.hpp"
#include "store/io/file.hpp"

namespace weft {

// Keeps the crawl polite across a kill. A wait that a host has just asked for is not committed for a second
// or so, and the time of the last request never is. So the event loops write both to this file at once,
// without syncing. The file is a ring of checksummed slots, so it never grows. Any thread may write to it.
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

  // No earlier run spoke to any host after this time. It returns nothing if there was no earlier run.
  std::optional<WallTime> quiet_since() const { return quiet_since_; }
  const std::vector<Wait>& unexpired() const { return unexpired_; }
  // Call this once the unexpired waits are committed, and before any note(). Otherwise a Crawl-delay would
  // start again with every run.
  void forget_waits() const;

  // Records that requests may be made until a little after `now`. The caller must call it again within
  // heartbeat_interval, or stop fetching.
  void heartbeat(WallTime now) const;
  void stopped(WallTime now) const;
  void note(const Notice& notice);

 private:
  struct Slot {
    HostId host = 0;
    WallTime at;
    std::chrono::milliseconds wait{};
    bool is_delay = false;  // The wait counts from the last request, and not from `at`.
  };

  static std::optional<Slot> decode(std::string_view bytes);

  void write(size_t index, const Slot& slot) const;

  File file_;
  std::atomic<uint64_t> sequence_ = 0;
  std::optional<WallTime> quiet_since_;
  std::vector<Wait> unexpired_;
};

}  // namespace weft
