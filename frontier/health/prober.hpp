#pragma once

#include <functional>
#include <vector>

#include "frontier/health/network_health.hpp"
#include "store/seen/fingerprint.hpp"

namespace weft {

// How many hosts that have answered are kept at hand for probes.
inline constexpr size_t most_probe_targets = 8;

// Decides when to test the network, and on which host. Near the end of a crawl only dead hosts may be left,
// and then no ordinary request shows that the network works. A probe asks a host that has answered before for
// its robots.txt, at that host's usual pace. Each scheduler has one of these.
class Prober {
 public:
  Prober(const NetworkHealth& network, Duration retry_delay) : network_(network), retry_delay_(retry_delay) {}

  // Makes `host`, which has answered, the first to be probed.
  void add_target(HostId host);
  // The scheduler must keep such a host in memory.
  bool is_target(HostId host) const;

  // If a probe is due, calls `probe` on one target after another until it returns true.
  void probe_if_due(Instant now, const std::function<bool(HostId)>& probe);

 private:
  const NetworkHealth& network_;
  const Duration retry_delay_;
  std::vector<HostId> targets_;  // The next to be probed is first.
  Instant next_probe_ = Instant::min();
};

}  // namespace weft
