// What a host is asked next, and when.

#include "frontier/schedule/host_state.hpp"

#include <fmt/core.h>

#include "core/logins.hpp"
#include "core/route.hpp"
#include "core/special_urls.hpp"
#include "frontier/schedule/retry_policy.hpp"

namespace weft {
namespace {

constexpr size_t most_idle_origins = 8;
constexpr uint32_t most_abandoned = 2;

}  // namespace

HostState::HostState(std::string name, const HostMemory& memory, HostContext& context, Instant now)
    : context_(context),
      name_(std::move(name)),
      id_(host_id(name_)),
      has_login_(has_login_at(context.settings, name_)),
      is_folder_(is_folder_host(name_)),
      logout_suspect_(memory.login_ended_at),
      last_contact_(context.epoch.quiet_since) {
  const Rest& rest = memory.rest;
  rest_until_ = std::min(context.epoch.to_instant(rest.from), now) + (rest.until - rest.from);
  for (const CachedRobots& cached : memory.robots) recall(cached, &cached == &memory.robots.back(), now);
  for (Reference reference : memory.references) {
    if (!has_login_) reference.proof = std::min(reference.proof, Proof::page);
    if (reference.proof == Proof::login) login_.note_proof();
    OriginState& known = origin(UrlView(reference.url).origin());
    known.breaker.recall(std::move(reference));
  }
}

void HostState::recall(const CachedRobots& cached, bool is_latest, Instant now) {
  OriginState& known = origin(cached.origin);
  known.health.note_answer();
  if (!context_.settings.politeness.robots) return;
  RobotsRules rules = RobotsRules::parse(cached.rules, context_.settings.politeness.agent);
  const Duration asked = rules.crawl_delay().value_or(Duration());
  const Instant expiry = std::min(context_.epoch.to_instant(cached.fetched_at), now) + robots_lifetime;
  // A Crawl-delay this long sets the host aside, so its robots.txt would never be fetched again. Expired
  // rules of that kind are therefore dropped, once the delay has been waited out.
  if (asked >= longest_wait && now >= expiry && (!is_latest || last_contact_ + asked <= now)) return;
  known.rules = std::move(rules);
  known.rules_expire = expiry;
  crawl_delay_ = std::max(crawl_delay_, asked);
}

OriginState& HostState::origin(std::string_view name) {
  for (OriginState& known : origins_) {
    if (known.name == name) return known;
  }
  if (origins_.size() >= most_idle_origins) {
    const auto idle = std::find_if(origins_.begin(), origins_.end(), [](const OriginState& known) {
      return !known.has_work() && known.in_flight == 0 && !known.awaiting_rules;
    });
    if (idle != origins_.end()) origins_.erase(idle);
  }
  return origins_.emplace_back(OriginState{.name = std::string(name)});
}

void HostState::accept(Delivery::Body message, Instant now) {
  std::visit([&](auto& body) { take(body, now); }, message);
}

void HostState::take(JobBatch& batch, Instant) {
  queued_ = batch.queued;
  for (FetchJob& job : batch.jobs) {
    OriginState& target = origin(UrlView(job.url).origin());
    if (logout_suspect_.was_suspected(job.url)) job.priority = UINT32_MAX;
    only_checks_links_ &= job.purpose == Purpose::link_check;
    target.add(std::move(job));
  }
}

void HostState::take(RobotsHop& hop, Instant) { hops_.push_back(std::move(hop)); }

void HostState::take(RobotsHopResult& result, Instant now) {
  complete_robots(origin(result.hop.for_origin), std::move(result.reply), result.hop.hops, now, now);
}

void HostState::take(ProbeTarget& target, Instant) {
  origin(UrlView(target.url).origin()).probe_target = target;
}

bool HostState::probe() {
  if (has_side_request() || !set_aside_.empty()) return false;
  for (const OriginState& origin : origins_) {
    if (!origin.probe_target || origin.health.is_failing()) continue;
    probe_ = origin.probe_target;
    return true;
  }
  return false;
}

Duration HostState::delay() const {
  return is_folder_ ? Duration()
                    : std::max(context_.settings.politeness.delay, crawl_delay_) * shards_asking_;
}

Instant HostState::next_allowed() const { return std::max(last_contact_ + delay(), rest_until_); }

bool HostState::needs_rules(const OriginState& origin, Instant now) const {
  return context_.settings.politeness.robots && !is_folder_ && now >= origin.rules_expire;
}

// When one of the origin's jobs can next start, going by the jobs alone.
std::optional<Instant> HostState::next_job_at(const OriginState& origin, Instant now) const {
  if (waits_for_renderer()) return std::nullopt;
  if (!origin.ready.empty() && (origin.ready.front().charge != Charge::due || context_.budget.available()))
    return now;
  if (!origin.retries.empty()) return std::max(now, origin.retries.front().at);
  return std::nullopt;
}

// When the origin next has a request to make, leaving the host's delay and rest aside.
std::optional<Instant> HostState::work_at(const OriginState& origin, Instant now) const {
  const CircuitBreaker& breaker = origin.breaker;
  if (origin.awaiting_rules || origin.given_up || !origin.has_work() ||
      breaker.state() == CircuitBreaker::State::logged_out) {
    return std::nullopt;
  }
  // An origin that is failing or in doubt is tried with one request at a time.
  const bool is_in_doubt = origin.is_in_doubt();
  if ((origin.health.is_failing() || is_in_doubt) && origin.in_flight > 0) return std::nullopt;
  const auto at = is_in_doubt                ? std::max(now, breaker.not_before())
                  : origin.resources.empty() ? next_job_at(origin, now)
                                             : now;
  if (!at) return std::nullopt;
  return std::max({*at, origin.health.not_before(), last_contact_ + delay() + breaker.slowdown()});
}

Duration HostState::longest_rest() const {
  return only_checks_links_ && has_jobs() ? longest_wait_for_link_checks : longest_wait;
}

void HostState::set_aside_if_wait_too_long(Instant now) {
  if (crawl_delay_ >= longest_wait && next_allowed() > now) {
    set_aside_ = fmt::format("{} asks for a Crawl-delay of {}", name_, describe(crawl_delay_));
  } else if (rest_until_ - now >= longest_rest() - std::chrono::seconds(1)) {
    set_aside_ = fmt::format("{} asks not to be visited before {}", name_,
                             to_rfc3339(context_.epoch.to_wall(rest_until_)));
  }
}

std::optional<Instant> HostState::due(Instant now) {
  set_aside_if_wait_too_long(now);
  if (!set_aside_.empty()) {
    probe_.reset();
    for (RobotsHop& hop : std::exchange(hops_, {})) {
      context_.notices.emplace_back(
          RobotsHopResult{std::move(hop), {RobotsReply::Kind::unavailable, set_aside_}});
    }
  }

  std::optional<Instant> earliest;
  if (has_side_request()) earliest = now;
  for (OriginState& origin : origins_) {
    end_jobs_without_request(origin, now);
    end_resources_without_request(origin, now);
    settle_held(origin, now);
    if (const auto at = work_at(origin, now)) earliest = std::min(*at, earliest.value_or(*at));
  }
  const uint32_t connections =
      crawl_delay_ > Duration() ? 1 : context_.settings.politeness.connections_per_host;
  if (!earliest || resolving_ || in_flight_ >= connections) return std::nullopt;
  return std::max(*earliest, next_allowed());
}

void HostState::end_jobs_without_request(OriginState& origin, Instant now) {
  if (origin.given_up && now >= origin.given_up->until) {
    origin.given_up.reset();
    origin.health.recover();
  }
  while (!origin.retries.empty() && end_without_request(origin, origin.retries.front().job, now))
    origin.retries.pop_front();
  while (!origin.ready.empty() && end_without_request(origin, origin.ready.front(), now))
    origin.ready.pop_front();
}

// If `job` is to get no request, this ends it, moves from it and returns true.
bool HostState::end_without_request(OriginState& origin, FetchJob& job, Instant now) {
  const std::string_view target = UrlView(without_route(job.url)).target();
  if (origin.rules && !needs_rules(origin, now) && !origin.rules->allows(target)) {
    Veto veto{SkipReason::robots, origin.rules->explain(target).rule};
    skip(std::move(job), std::move(veto));
  } else if (!set_aside_.empty() && job.last_status != 0) {
    const uint16_t status = job.last_status;
    finish(std::move(job),
           {.error = set_aside_, .started_at = context_.epoch.to_wall(now), .status = status});
  } else if (!set_aside_.empty()) {
    skip(std::move(job), {SkipReason::set_aside, set_aside_});
  } else if (!origin.given_up) {
    return false;
  } else if (origin.given_up->failure == Failure::none) {
    skip(std::move(job), origin.given_up->veto);
  } else {
    finish(std::move(job), {.failure = origin.given_up->failure,
                            .error = origin.given_up->veto.detail,
                            .started_at = context_.epoch.to_wall(now)});
  }
  return true;
}

void HostState::skip(FetchJob job, Veto veto) {
  queued_ -= std::min<uint64_t>(queued_, 1);
  context_.notices.emplace_back(notice::Skip{std::move(job), std::move(veto)});
}

void HostState::finish(FetchJob job, Response response) {
  queued_ -= std::min<uint64_t>(queued_, 1);
  context_.fetched.push_back({std::move(job), std::move(response)});
}

// Takes the unit of the page budget that the job owes, if any. Returns false if there is none left.
bool HostState::pay_for(FetchJob& job) {
  if (job.charge != Charge::due) return true;
  if (!context_.budget.take()) return false;
  job.charge = Charge::paid;
  return true;
}

std::optional<FetchJob> HostState::next_job(OriginState& origin, Instant now) {
  const bool retry_due = !origin.retries.empty() && origin.retries.front().at <= now;
  // While a host refuses everything, the attempts are spread over its URLs so that none runs out of them.
  if (!origin.ready.empty() && (!retry_due || refusals_ > 1) && pay_for(origin.ready.front())) {
    FetchJob job = std::move(origin.ready.front());
    origin.ready.pop_front();
    return job;
  }
  if (!retry_due) return std::nullopt;
  FetchJob job = std::move(origin.retries.front().job);
  origin.retries.pop_front();
  return job;
}

Lane HostState::lane(bool resolve_first) const {
  if (resolve_first && !looked_up_ && !has_side_request())
    return lookup_failed_ ? Lane::repeated_lookup : Lane::lookup;
  return probe_ ? Lane::prompt : lane_;
}

std::optional<Permit> HostState::permit(Instant now, bool resolve_first) {
  Permit permit{.host = id_, .started = now, .last_answered = context_.network.last_answered()};
  if (probe_) {
    permit.url = std::move(probe_->url);
    permit.trusted = probe_->trusted;
    permit.reason = ask::Probe();
    probe_.reset();
  } else if (!hops_.empty()) {
    permit.url = hops_.front().url;
    permit.trusted = hops_.front().trusted;
    permit.reason = std::move(hops_.front());
    hops_.pop_front();
  } else if (!fill_from_origins(permit, resolve_first)) {
    return std::nullopt;
  }
  if (permit.is_for<ask::Address>()) {
    resolving_ = true;  // A look-up does not touch the host, so it starts no delay.
  } else {
    ++in_flight_;
    last_contact_ = now;
  }
  return permit;
}

// Makes `permit` the next request of the first origin that has one. Returns false if none has.
bool HostState::fill_from_origins(Permit& permit, bool resolve_first) {
  const Instant now = permit.started;
  const auto chosen = std::find_if(origins_.begin(), origins_.end(),
                                   [&](const OriginState& origin) { return work_at(origin, now) == now; });
  if (chosen == origins_.end()) return false;
  OriginState& origin = *chosen;
  permit.trusted = origin.trusted;
  if (resolve_first && !looked_up_) {
    permit.url = origin.name + "/";
    permit.reason = ask::Address();
    return true;
  }
  if (needs_rules(origin, now)) {
    permit.url = origin.name + "/robots.txt";
    permit.reason = ask::Robots();
    origin.awaiting_rules = true;
  } else if (origin.is_in_doubt()) {
    fill_for_breaker(origin, permit);
  } else if (!origin.resources.empty()) {
    permit.url = origin.resources.front().request->url;
    permit.reason = std::move(origin.resources.front());
    origin.resources.pop_front();
  } else if (auto job = next_job(origin, now)) {
    permit.url = job->url;
    permit.reason = std::move(*job);
  } else {
    return false;
  }
  ++origin.in_flight;
  origins_.splice(origins_.end(), origins_, chosen);  // Origins take turns.
  return true;
}

bool HostState::may_abandon(const Permit& permit) const {
  const auto is_in_doubt = [](const OriginState& origin) {
    return origin.breaker.state() != CircuitBreaker::State::closed;
  };
  return (permit.is_for<FetchJob>() || permit.is_for<ask::Robots>()) && abandoned_ < most_abandoned &&
         std::ranges::none_of(origins_, is_in_doubt);
}

std::vector<FetchJob> HostState::give_back_jobs() {
  const auto has_begun = [](const OriginState& origin) {
    return !origin.retries.empty() || !origin.held.empty() || !origin.resources.empty() ||
           origin.awaiting_rules || origin.health.is_failing() ||
           origin.breaker.state() != CircuitBreaker::State::closed ||
           std::ranges::count(origin.ready, Charge::paid, &FetchJob::charge) > 0;
  };
  std::vector<FetchJob> jobs;
  if (in_flight_ > 0 || resolving_ || has_side_request() || std::ranges::any_of(origins_, has_begun))
    return jobs;
  for (OriginState& origin : origins_) {
    for (FetchJob& job : std::exchange(origin.ready, {})) jobs.push_back(std::move(job));
  }
  return jobs;
}

// The turn counts as a contact from now on, so the host's other connections keep their distance from it.
std::optional<Duration> HostState::book_resend(Instant now) {
  if (rest_until_ > now) return std::nullopt;
  last_contact_ = std::max(last_contact_, now) + delay();
  return last_contact_ - now;
}

bool HostState::has_jobs() const {
  return std::any_of(origins_.begin(), origins_.end(), [](const auto& origin) { return origin.has_jobs(); });
}

std::optional<Instant> HostState::idle_from() const {
  if (has_jobs() || has_resource_jobs() || has_side_request() || in_flight_ > 0 || resolving_)
    return std::nullopt;
  Instant from = next_allowed();
  // If the host were forgotten, its next URLs would wait out fetch.max_outage all over again.
  for (const OriginState& origin : origins_) {
    if (origin.given_up && origin.given_up->veto.reason == SkipReason::set_aside)
      from = std::max(from, origin.given_up->until);
  }
  return from;
}

}  // namespace weft
