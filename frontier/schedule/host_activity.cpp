// How a host is described in `weft status` and on the dashboard.

#include "frontier/schedule/host_state.hpp"

namespace weft {

Duration HostState::mean_response() const {
  return responses_ == 0 ? Duration() : response_time_ / static_cast<int64_t>(responses_);
}

Wait HostState::wait(Instant now) const {
  if (rest_until_ > now) return Wait::rest;
  for (const OriginState& origin : origins_) {
    if (!origin.health.is_failing() || !origin.has_jobs()) continue;
    switch (origin.health.cause()) {
      case OriginHealth::Cause::origin: return Wait::retry;
      case OriginHealth::Cause::its_name: return Wait::address;
      case OriginHealth::Cause::resolver: return Wait::resolver;
      case OriginHealth::Cause::network: return Wait::network;
    }
  }
  if (resolving_) return Wait::address;
  const Duration current = in_flight_ > 0 ? now - last_contact_ : Duration();
  return std::max(mean_response(), current) > delay() ? Wait::responses : Wait::delay;
}

HostActivity HostState::figures(Instant now) const {
  const double overlap = delay() > Duration() ? 1 : context_.settings.politeness.connections_per_host;
  const Duration rest = rest_until_ > now ? rest_until_ - now : Duration();
  return {{},
          queued_,
          responses_,
          to_seconds(mean_response()) * 1000,
          to_seconds(rest) + static_cast<double>(queued_) * to_seconds(mean_response() + delay()) / overlap};
}

HostActivity HostState::activity(Instant now) const {
  HostActivity activity = figures(now);
  activity.host = name_;
  switch (wait(now)) {
    case Wait::rest:
      activity.waiting_for = "the rest it asked for, " + describe(rest_until_ - now) + " left";
      break;
    case Wait::responses: activity.waiting_for = "its responses"; break;
    case Wait::retry: activity.waiting_for = "another try after a failure"; break;
    case Wait::address: activity.waiting_for = "its address"; break;
    case Wait::resolver: activity.waiting_for = "the resolver"; break;
    case Wait::network: activity.waiting_for = "the network"; break;
    default: activity.waiting_for = (delay() == crawl_delay_ ? "Crawl-delay " : "delay ") + describe(delay());
  }
  return activity;
}

}  // namespace weft
