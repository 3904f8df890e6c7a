// What a host's responses and failures change: its rests, its retries, its robots.txt rules and its health.

#include <fmt/core.h>

#include "frontier/health/backoff.hpp"
#include "frontier/health/blame.hpp"
#include "frontier/schedule/host_state.hpp"
#include "frontier/schedule/retry_policy.hpp"
#include "frontier/schedule/robots_reply.hpp"

namespace weft {
namespace {

// A host is set aside after this many 429s or 503s in a row. At the default retry delay they take an hour.
constexpr uint32_t most_refusals = 50;
// A rest that the host gave no length for grows with each refusal, but only this many times.
constexpr uint32_t most_rest_steps = 5;

// Whether an https origin that fails in this way may be a site that only speaks http. A bad certificate
// shows that it has https, and is no reason to go without.
bool http_may_work(Failure failure) {
  return failure == Failure::refused || failure == Failure::unreachable ||
         failure == Failure::connect_timeout || failure == Failure::tls_handshake ||
         failure == Failure::proxy_refused || failure == Failure::timeout ||
         failure == Failure::disconnected || failure == Failure::protocol;
}

Veto https_unavailable(const std::string& error, bool has_login) {
  return {SkipReason::https_unavailable,
          has_login ? error + "; credentials go over http only if the seed is written with http://" : error};
}

}  // namespace

void HostState::take_back(Permit permit, Instant now) {
  --in_flight_;
  // The server may still be working on the request, so it gets as long as it would have had.
  last_contact_ = std::max({last_contact_, now, permit.started + context_.settings.fetch.timeout});
  ++abandoned_;
  OriginState& asked = origin(UrlView(permit.url).origin());
  if (lane_ == Lane::prompt) lane_ = asked.health.has_answered() ? Lane::slow : Lane::silent;
  --asked.in_flight;
  if (auto* job = std::get_if<FetchJob>(&permit.reason)) {
    // Other jobs may get ahead of it, and they could wait for ever for the unit that it holds.
    if (job->charge == Charge::paid) {
      job->charge = Charge::due;
      context_.notices.emplace_back(notice::Refund{1});
    }
    asked.ready.push_front(std::move(*job));
  } else {
    asked.awaiting_rules = false;
  }
}

void HostState::choose_lane(const Response& response, bool was_slow) {
  if (response.status != 0) {
    // One slow response may be chance, or a stall of this machine.
    lane_ = was_slow && (was_slow_ || lane_ != Lane::prompt) ? Lane::slow : Lane::prompt;
    abandoned_ = 0;
  } else if (outcome_of(response.failure) == Outcome::dns_error) {
    // A name that no longer resolves is tried again without holding a connection.
    looked_up_ = false;
    lookup_failed_ = true;
  } else {
    lane_ = was_slow ? Lane::silent : Lane::prompt;
  }
  was_slow_ = was_slow;
}

void HostState::complete(Permit permit, Response response, bool was_slow, Instant now) {
  if (response.address) address_ = response.address;
  const std::string_view origin_name = UrlView(permit.url).origin();
  if (permit.is_for<ask::Address>()) {
    resolving_ = false;
    looked_up_ = response.failure == Failure::none;
    lookup_failed_ = !looked_up_;
    if (!looked_up_) origin_failed(origin(origin_name), permit, response, now);
    return;
  }

  choose_lane(response, was_slow);
  --in_flight_;
  last_contact_ = std::max(last_contact_, now);
  if (response.status != 0 || response.failure == Failure::timeout) {
    ++responses_;
    response_time_ += response.elapsed;
  }
  if (response.status != 0) {
    context_.network.answered(name_, permit.started);
    note_response(response, permit.is_for<ask::Check>(), now);
  }
  if (permit.is_for<ask::Probe>()) return;
  if (auto* hop = std::get_if<RobotsHop>(&permit.reason)) {
    context_.notices.emplace_back(
        RobotsHopResult{std::move(*hop), read_robots_reply(response, permit.url, context_.decoder)});
    return;
  }

  OriginState& asked = origin(origin_name);
  --asked.in_flight;
  if (response.status != 0 && !asked.probe_target) {
    asked.health.note_answer();
    asked.unreachable.reset();
    asked.probe_target = {asked.name + "/robots.txt", permit.trusted};
  }
  if (permit.is_for<FetchJob>()) {
    complete_job(asked, permit, std::move(response), now);
  } else if (permit.is_for<ResourceJob>()) {
    complete_resource(asked, permit, std::move(response), now);
  } else if (permit.is_for<ask::Check>() && concerns_origin(response.failure)) {
    origin_failed(asked, permit, response, now);
  } else if (permit.is_for<ask::Check>()) {
    complete_check(asked, response, now);
  } else if (response.status == 403 && asked.rules) {
    // A host that has banned the crawler refuses its robots.txt too, which must not lift the rules.
    asked.awaiting_rules = false;
    asked.rules_expire = now + give_up_time;
    asked.health.recover();
  } else {
    complete_robots(asked, read_robots_reply(response, permit.url, context_.decoder), 0, permit.last_answered,
                    now);
  }
}

// Starts a rest if the response asks for one.
void HostState::note_response(const Response& response, bool is_check, Instant now) {
  Duration rest = response.retry_after.value_or(Duration());
  if (asks_for_rest(response.status)) {
    // Retry-After is only the least wait, so "Retry-After: 0" does not turn the backoff off.
    const Duration own = backoff(context_.settings.fetch.retry_delay, std::min(++refusals_, most_rest_steps),
                                 context_.random());
    rest = std::max(rest, std::min(own, longest_wait / 2));
  } else {
    if (!is_check) refusals_ = 0;
    // RFC 9110 10.2.3 lets a redirect ask for a wait too.
    if (response.status / 100 != 3 || !response.retry_after) return;
  }
  rest_until_ = std::max(rest_until_, now + rest);
  context_.notices.emplace_back(
      notice::Pause{id_, {context_.epoch.to_wall(now), context_.epoch.to_wall(rest_until_)}});
  if (refusals_ >= most_refusals) {
    set_aside_ = fmt::format("{} answered 429 or 503 {} times in a row", name_, refusals_);
  }
}

void HostState::complete_job(OriginState& origin, Permit& permit, Response response, Instant now) {
  auto& job = std::get<FetchJob>(permit.reason);
  if (concerns_origin(response.failure)) {
    origin.retry(std::move(job), now);
    origin_failed(origin, permit, response, now);
  } else if (job.provenance->scheme_guessed && !origin.health.has_answered() &&
             http_may_work(response.failure)) {
    skip(std::move(job), https_unavailable(response.error, has_login_));
  } else {
    origin.health.recover();
    judge(origin, std::move(job), std::move(response), permit.started, now);
  }
}

void HostState::retry_later(OriginState& origin, FetchJob job, const Response& response, Instant now) {
  ++job.attempts;
  job.last_status = response.status >= 400 ? response.status : 0;
  const Duration wait = backoff(context_.settings.fetch.retry_delay, job.attempts, context_.random());
  origin.retry(std::move(job), now + std::max(wait, response.retry_after.value_or(Duration())));
}

void HostState::complete_robots(OriginState& origin, RobotsReply reply, uint8_t hops, Instant last_answered,
                                Instant now) {
  if (reply.kind == RobotsReply::Kind::redirect && hops < most_robots_redirects) {
    context_.notices.emplace_back(
        RobotsHop{std::move(reply.text), origin.name, static_cast<uint8_t>(hops + 1)});
    return;
  }
  origin.awaiting_rules = false;
  if (reply.kind == RobotsReply::Kind::file || reply.kind == RobotsReply::Kind::redirect) {
    // RFC 9309 2.3.1.2: too many redirects count as no file.
    adopt_rules(origin, reply.kind == RobotsReply::Kind::file ? reply.text : "", now);
  } else {
    // If this was a hop, the redirect before it was answered.
    origin_failed(
        origin,
        {.failure = reply.failure, .at = now, .network_works = hops > 0, .last_answered = last_answered},
        reply.text);
  }
}

void HostState::adopt_rules(OriginState& origin, std::string_view file, Instant now) {
  const RobotsRules& rules =
      origin.rules.emplace(RobotsRules::parse(file, context_.settings.politeness.agent));
  origin.rules_expire = now + robots_lifetime;
  origin.health.recover();
  crawl_delay_ = {};
  for (const OriginState& any : origins_) {
    if (any.rules) crawl_delay_ = std::max(crawl_delay_, any.rules->crawl_delay().value_or(Duration()));
  }
  context_.notices.emplace_back(notice::Robots{
      {origin.name, rules.compact(), context_.epoch.to_wall(now)}, rules.sitemaps(), rules.crawl_delay()});
}

void HostState::origin_failed(OriginState& origin, const Permit& permit, const Response& response,
                              Instant now) {
  origin_failed(origin, {.failure = response.failure, .at = now, .last_answered = permit.last_answered},
                response.error);
}

void HostState::origin_failed(OriginState& origin, OriginHealth::FailedAttempt attempt,
                              const std::string& error) {
  using Diagnosis = OriginHealth::Diagnosis;
  if (give_up_for_resources(origin, attempt.failure, error, attempt.at)) return;
  attempt.past_robots = origin.rules || !context_.settings.politeness.robots;
  const Diagnosis diagnosis =
      origin.health.diagnose(attempt, context_.network, context_.settings.fetch, context_.random());
  if (diagnosis == Diagnosis::outage) context_.notices.emplace_back(notice::Outage{error});
  if (diagnosis != Diagnosis::failing && diagnosis != Diagnosis::dead) return;
  if (!origin.health.has_answered() && http_may_work(attempt.failure)) fall_back_to_http(origin, error);
  if (diagnosis == Diagnosis::dead) give_up(origin, attempt.failure, error, attempt.at);
}

void HostState::give_up(OriginState& origin, Failure failure, const std::string& error, Instant now) {
  const Instant until = now + give_up_time;
  if (origin.rules && !concerns_origin(failure)) {
    // Only the renewal of robots.txt fails, and RFC 9309 2.4 lets the old copy stand.
    origin.rules_expire = until;
    origin.health.recover();
  } else if (failure == Failure::private_address) {
    origin.given_up = {Failure::none, {SkipReason::private_address, error}, until};
  } else {
    origin.given_up = {failure, {SkipReason::robots_unavailable, error}, until};
  }
}

// Skips the seeds that were typed without a scheme. The frontier then queues each of them again with http.
void HostState::fall_back_to_http(OriginState& origin, const std::string& error) {
  const auto skip_if_guessed = [&](FetchJob& job) {
    if (!job.provenance->scheme_guessed) return false;
    skip(std::move(job), https_unavailable(error, has_login_));
    return true;
  };
  origin.ready.remove_if(skip_if_guessed);
  origin.retries.remove_if([&](OriginState::Retry& retry) { return skip_if_guessed(retry.job); });
}

}  // namespace weft
