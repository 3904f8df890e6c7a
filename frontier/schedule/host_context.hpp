#pragma once

#include <functional>
#include <random>

#include "core/settings.hpp"
#include "frontier/health/examiner.hpp"
#include "frontier/health/network_health.hpp"
#include "frontier/messages.hpp"
#include "frontier/page_budget.hpp"
#include "parser/content_coding.hpp"

namespace weft {

// Ties the steady clock to the wall clock, for one run of a crawl.
struct Epoch {
  Instant start;
  WallTime wall_start;
  // No earlier run can have spoken to a host after this. Every host's first delay is counted from it.
  Instant quiet_since = Instant::min();

  WallTime to_wall(Instant time) const {
    return wall_start + std::chrono::ceil<std::chrono::milliseconds>(time - start);
  }
  Instant to_instant(WallTime time) const { return start + (time - wall_start); }

  // Ties the clocks again if they have drifted apart, as when the machine has slept or its time was set.
  void follow(Instant now, WallTime wall) {
    if (std::chrono::abs(to_wall(now) - wall) > std::chrono::seconds(1)) *this = {now, wall, quiet_since};
  }
};

// What the hosts of one scheduler share, and where they leave their messages for the other threads.
struct HostContext {
  const Settings& settings;
  PageBudget& budget;
  NetworkHealth& network;
  Epoch epoch;
  std::mt19937_64 random;
  ContentDecoder decoder;
  Examiner examiner{settings};
  // Whether so many pages wait for the browser that this host must start no job. It is unset without
  // rendering.
  std::function<bool(HostId)> is_held_for_renderer;

  std::vector<Notice> notices;
  std::vector<Fetched> fetched;
  std::vector<ResourceResult> resources;
};

}  // namespace weft
