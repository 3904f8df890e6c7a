#pragma once

#include "frontier/messages.hpp"
#include "frontier/schedule/lanes.hpp"

namespace weft {

// The requests that a scheduler makes for its own ends.
namespace ask {

struct Address {};  // Only look the host up, so that its requests can be spaced by address.
struct Robots {};   // Fetch an origin's robots.txt for its rules.
struct Probe {};    // Fetch a ProbeTarget, only to see whether an answer comes.
struct Check {};    // Fetch an origin's Reference, to see whether the origin still works.

}  // namespace ask

// A scheduler's permission for one request. It is given back with the response.
struct Permit {
  HostId host = 0;
  std::string url;
  bool trusted = false;  // See FetchJob.
  Instant started;
  std::variant<FetchJob, ResourceJob, RobotsHop, ask::Address, ask::Robots, ask::Probe, ask::Check> reason;
  Instant last_answered;  // See NetworkHealth::Case.
  Ticket ticket;

  template <typename Reason>
  bool is_for() const {
    return std::holds_alternative<Reason>(reason);
  }
  bool is_for_robots_file() const { return is_for<ask::Robots>() || is_for<RobotsHop>(); }
};

}  // namespace weft
