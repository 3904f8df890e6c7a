// How a host acts on the verdicts of its origins' circuit breakers: it holds doubtful responses, and then
// either records them or puts their URLs back.

#include <fmt/core.h>

#include "core/route.hpp"
#include "frontier/schedule/host_state.hpp"
#include "frontier/schedule/retry_policy.hpp"

namespace weft {

Finding HostState::examine(OriginState& origin, const FetchJob& job, const Response& response) {
  const bool is_page = job.purpose == Purpose::page;
  Finding finding =
      context_.examiner.examine({job.url, is_page, has_login_, origin.breaker.reference().proof}, response);
  if (job.purpose == Purpose::sitemap) finding.proof = Proof::nothing;  // It is too large to ask for again.
  if (has_login_ && is_page && login_.add(finding, job.provenance->depth == 0))
    context_.notices.emplace_back(notice::LoginSuspect{name_, login_.is_unconfirmed(), login_.suspicion()});
  if (has_login_) logout_suspect_.note(job.url, finding, origin.breaker.reference().proof);
  return finding;
}

// Takes the response to a job that got a connection.
void HostState::judge(OriginState& origin, FetchJob job, Response response, Instant started, Instant now) {
  CircuitBreaker& breaker = origin.breaker;
  const Finding finding = examine(origin, job, response);
  const bool rest_is_too_long = response.retry_after.value_or(Duration()) >= longest_wait;
  const bool is_doubted = breaker.doubts(job.url, finding) && !rest_is_too_long;
  const bool is_last_attempt =
      job.attempts >= retries_for(response, context_.settings.fetch.retries) || rest_is_too_long;
  const Verdict verdict =
      breaker.judge_job(job.url, finding, job.attempts == 0, origin.held.size() + 1, now, context_.settings);
  if (breaker.adopt(job.url, finding.proof, has_login_)) context_.notices.emplace_back(breaker.reference());

  if (is_doubted && (is_last_attempt || breaker.state() == CircuitBreaker::State::open)) {
    origin.held.push_back({{std::move(job), std::move(response)}, finding.symptom, now});
  } else if (is_last_attempt) {
    finish(std::move(job), std::move(response));
  } else {
    retry_later(origin, std::move(job), response, now);
  }
  // A good response says nothing of the failures that came while it was under way.
  act_on(verdict, origin, finding.symptom == Symptom::none ? started : now, now);
}

void HostState::complete_check(OriginState& origin, const Response& response, Instant now) {
  origin.health.recover();
  const Reference& reference = origin.breaker.reference();
  const Finding finding = context_.examiner.examine(
      {reference.url, reference.proof >= Proof::page, has_login_, reference.proof}, response);
  const Verdict verdict = origin.breaker.judge_check(finding, origin.first_refusal() != origin.held.end(),
                                                     now, context_.settings);
  act_on(verdict, origin, now, now);
}

// The verdict covers the responses that had ended by `evidence_at`.
void HostState::act_on(Verdict verdict, OriginState& origin, Instant evidence_at, Instant now) {
  const CircuitBreaker& breaker = origin.breaker;
  switch (verdict) {
    case Verdict::pending: return;
    case Verdict::urls_at_fault: return record_held(origin, evidence_at);
    case Verdict::origin_at_fault: break;
    case Verdict::give_up:
      origin.given_up = {Failure::none,
                         {SkipReason::set_aside,
                          fmt::format("after {} of trouble, even a URL that had worked {}",
                                      describe(context_.settings.fetch.max_outage), breaker.trouble())},
                         now + give_up_time};
      break;
    case Verdict::login_lost: put_back(origin); return report_lost_login(origin);
  }
  put_back(origin);
}

void HostState::report_lost_login(OriginState& origin) {
  const std::string& suspect = logout_suspect_.url();
  std::string evidence =
      fmt::format("{} had worked, and now {}", origin.breaker.reference().url, origin.breaker.trouble());
  const auto job = std::ranges::find(origin.ready, suspect, &FetchJob::url);
  if (job != origin.ready.end() && logout_suspect_.was_suspected(suspect)) {
    evidence += fmt::format(". It has twice ended at {}, so that is now skipped", suspect);
    skip(std::move(*job), {SkipReason::action, "the login has twice ended at it"});
    origin.ready.erase(job);
  }
  context_.notices.emplace_back(notice::LoginLost{name_, std::move(evidence), suspect});
}

void HostState::record_held(OriginState& origin, Instant ended_by) {
  for (; !origin.held.empty() && origin.held.front().ended <= ended_by; origin.held.pop_front()) {
    Fetched& fetched = origin.held.front().fetched;
    finish(std::move(fetched.job), std::move(fetched.response));
  }
}

// Makes the held and the retrying jobs wait as if they had never been tried. Their units of the page budget
// go back meanwhile, so that other hosts can use them.
void HostState::put_back(OriginState& origin) {
  notice::Refund refund;
  const auto renew = [&](FetchJob& job) {
    job.attempts = 0;
    job.last_status = 0;
    if (job.charge == Charge::paid) {
      job.charge = Charge::due;
      ++refund.pages;
    }
    return std::move(job);
  };
  const auto first_waiting = origin.ready.begin();
  for (OriginState::Held& held : std::exchange(origin.held, {})) {
    // A URL that may have brought the host down goes last. One that may need the login goes first, since it
    // makes a better probe than a page that may be public.
    origin.ready.insert(held.symptom == Symptom::logged_out ? first_waiting : origin.ready.end(),
                        renew(held.fetched.job));
  }
  for (OriginState::Retry& retry : std::exchange(origin.retries, {}))
    origin.ready.push_back(renew(retry.job));
  if (refund.pages > 0) context_.notices.emplace_back(refund);
}

// Sees to it that no response stays held for want of a request that could settle it.
void HostState::settle_held(OriginState& origin, Instant now) {
  CircuitBreaker& breaker = origin.breaker;
  const bool is_closed = breaker.state() == CircuitBreaker::State::closed;
  if ((is_closed && origin.held.empty()) || origin.in_flight > 0) return;
  const bool login_in_doubt = std::ranges::any_of(
      origin.held, [](const OriginState::Held& held) { return held.symptom == Symptom::logged_out; });

  if (!set_aside_.empty() || origin.given_up) {
    if (login_in_doubt) put_back(origin);
    end_jobs_without_request(origin, now);
    record_held(origin, now);
  } else if (origin.rules &&
             !origin.rules->allows(UrlView(without_route(breaker.reference().url)).target())) {
    breaker.reset();
    record_held(origin, now);
  } else if (is_closed && !next_job_at(origin, now)) {
    // A refetch that fails keeps its earlier record, so a few of those are not worth a check.
    const bool risks_a_page = std::ranges::any_of(
        origin.held, [](const OriginState::Held& held) { return held.fetched.job.visit == Visit::first; });
    if (risks_a_page || login_in_doubt) return breaker.check_now();
    record_held(origin, now);
  }
}

// Makes `permit` the check, the retest or the probe that the origin's breaker calls for.
void HostState::fill_for_breaker(OriginState& origin, Permit& permit) {
  std::optional<FetchJob> job;
  if (origin.breaker.probes_with_job()) job = next_job(origin, permit.started);
  if (origin.breaker.state() == CircuitBreaker::State::retesting) {
    if (const auto refused = origin.first_refusal(); refused != origin.held.end()) {
      job = std::move(refused->fetched.job);
      origin.held.erase(refused);
    }
  }
  if (job) {
    permit.url = job->url;
    permit.reason = std::move(*job);
  } else {
    permit.url = origin.breaker.reference().url;
    permit.reason = ask::Check();
  }
}

}  // namespace weft
