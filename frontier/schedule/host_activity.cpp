// How a host is described in `weft status` and on the dashboard.

#include <fmt/core.h>

#include "frontier/schedule/host_state.hpp"

namespace weft {

Duration HostState::mean_response() const {
  return responses_ == 0 ? Duration() : response_time_ / static_cast<int64_t>(responses_);
}

const OriginState* HostState::origin_in_trouble() const {
  for (const OriginState& origin : origins_) {
    if (origin.breaker.state() == CircuitBreaker::State::open && origin.has_jobs()) return &origin;
  }
  return nullptr;
}

Wait HostState::wait(Instant now) const {
  if (origin_in_trouble() != nullptr) return Wait::recovery;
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
  if (in_flight_ == 0 && !has_resource_jobs() && waits_for_renderer()) return Wait::renderer;
  const auto only_retries = [](const OriginState& origin) {
    return origin.ready.empty() && !origin.retries.empty();
  };
  if (std::ranges::any_of(origins_, only_retries)) return Wait::retry;
  const Duration current = in_flight_ > 0 ? now - last_contact_ : Duration();
  return std::max(mean_response(), current) > delay() ? Wait::responses : Wait::delay;
}

Duration HostState::slowdown() const {
  Duration most{};
  for (const OriginState& origin : origins_) most = std::max(most, origin.breaker.slowdown());
  return most;
}

HostActivity HostState::figures(Instant now) const {
  const Duration gap = delay() + slowdown();
  const double overlap = gap > Duration() ? 1 : context_.settings.politeness.connections_per_host;
  Instant resumes = std::max(now, rest_until_);
  if (const OriginState* troubled = origin_in_trouble())
    resumes = std::max(resumes, troubled->breaker.not_before());
  HostActivity figures{.fetched = responses_,
                       .mean_ms = to_seconds(mean_response()) * 1000,
                       .wait_seconds = to_seconds(resumes - now),
                       .seconds_per_url = to_seconds(mean_response() + gap) / overlap};
  figures.set_queued(std::max<uint64_t>(queued_, 1));
  return figures;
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
    case Wait::recovery: {
      const CircuitBreaker& breaker = origin_in_trouble()->breaker;
      const Duration left = context_.settings.fetch.max_outage - (now - breaker.opened_at());
      activity.waiting_for =
          fmt::format("its recovery: even a URL that had worked {}, and it is set aside in {}",
                      breaker.trouble(), describe(std::max(left, Duration())));
      break;
    }
    case Wait::address: activity.waiting_for = "its address"; break;
    case Wait::resolver: activity.waiting_for = "the resolver"; break;
    case Wait::renderer: activity.waiting_for = "the browser to render its pages"; break;
    case Wait::network: activity.waiting_for = "the network"; break;
    default: activity.waiting_for = (delay() == crawl_delay_ ? "Crawl-delay " : "delay ") + describe(delay());
  }
  if (wait(now) == Wait::delay && slowdown() > Duration())
    activity.waiting_for += fmt::format(", and {} more after trouble", describe(slowdown()));
  return activity;
}

}  // namespace weft
