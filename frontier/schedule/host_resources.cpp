// How a host serves the requests of pages that are being rendered. They obey all that its jobs obey, but a
// tab waits for each, so they go first and are given up sooner.

#include "frontier/health/blame.hpp"
#include "frontier/schedule/host_state.hpp"
#include "frontier/schedule/retry_policy.hpp"

namespace weft {
namespace {

constexpr Duration time_unreachable = std::chrono::minutes(5);

// A tab can't sit out a long series of retries, unless the host has asked for nothing but patience.
bool deserves_retry(const ResourceJob& job, const Response& response, uint32_t configured) {
  const uint32_t retries = retries_for(response, configured);
  if (response.status == 429) return job.attempts < retries;
  return job.attempts == 0 && retries > 0 && response.failure != Failure::timeout &&
         (job.request->method != "POST" || response.status == 503);
}

}  // namespace

void HostState::take(ResourceJob& job, Instant) {
  shards_asking_ = job.shards_asking;
  OriginState& target = origin(UrlView(job.request->url).origin());
  target.trusted = job.trusted;
  target.resources.push_back(std::move(job));
}

bool HostState::has_resource_jobs() const {
  return std::ranges::any_of(origins_, [](const OriginState& origin) { return !origin.resources.empty(); });
}

bool HostState::waits_for_renderer() const {
  return context_.is_held_for_renderer && context_.is_held_for_renderer(id_);
}

void HostState::end_resources_without_request(OriginState& origin, Instant now) {
  origin.resources.remove_if([&](ResourceJob& job) {
    ResourceResult result{job.request};
    const std::string_view target = UrlView(job.request->url).target();
    const auto& given_up =
        origin.unreachable && now < origin.unreachable->until ? origin.unreachable : origin.given_up;
    if (job.request->is_abandoned) {
      result.response.error = "its page has ended";
    } else if (origin.rules && !needs_rules(origin, now) && !origin.rules->allows(target)) {
      result.response.error = "robots.txt has " + origin.rules->explain(target).rule;
      result.is_forbidden = true;
    } else if (!set_aside_.empty()) {
      result.response.error = set_aside_;
    } else if (given_up) {
      result.response.error = given_up->veto.detail;
      result.is_forbidden = given_up->veto.reason == SkipReason::private_address;
    } else {
      return false;
    }
    context_.resources.push_back(std::move(result));
    return true;
  });
}

// Pages name many hosts that are long gone. An origin that has never answered keeps no tab waiting for a
// second attempt. Returns true if nothing else waits for the origin.
bool HostState::give_up_for_resources(OriginState& origin, Failure failure, const std::string& error,
                                      Instant now) {
  if (origin.resources.empty() || origin.health.has_answered()) return false;
  const SkipReason reason =
      failure == Failure::private_address ? SkipReason::private_address : SkipReason::set_aside;
  origin.unreachable = {failure, {reason, error}, now + time_unreachable};
  return !origin.has_jobs();
}

void HostState::complete_resource(OriginState& origin, Permit& permit, Response response, Instant now) {
  auto& job = std::get<ResourceJob>(permit.reason);
  // A request that was cut off for its page's sake says nothing of the origin.
  if (job.request->is_abandoned)
    return context_.resources.push_back({std::move(job.request), std::move(response)});
  if (concerns_origin(response.failure)) {
    origin.resources.push_front(std::move(job));
    return origin_failed(origin, permit, response, now);
  }
  origin.health.recover();
  if (deserves_retry(job, response, context_.settings.fetch.retries)) {
    ++job.attempts;
    origin.resources.push_back(std::move(job));
  } else {
    context_.resources.push_back({std::move(job.request), std::move(response)});
  }
}

}  // namespace weft
