#include "frontier/health/circuit_breaker.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;

// Each check that passes doubles the patience up to this, so a large area of true errors costs few checks.
constexpr uint32_t most_patience = 32;
// A timeout costs far more than a check does.
constexpr uint32_t patience_with_hangs = 3;
// A URL after which the origin has broken down this often is taken to be the cause, and is not asked again.
constexpr uint32_t most_openings_per_url = 3;
// The check, one job and the reference once more must all fail before a login counts as lost.
constexpr uint32_t probes_for_a_login = 3;
// Once their waits have stopped doubling, about this many probes fit in fetch.max_outage.
constexpr int probes_per_outage = 16;
constexpr Duration least_probe_wait = 50ms;
constexpr uint32_t successes_to_halve_slowdown = 20;

}  // namespace

bool CircuitBreaker::adopt(std::string_view url, Proof proof, bool has_login) {
  if (proof == Proof::nothing || proof < reference_.proof || needs_check_) return false;
  // Any page that shows a login will do, and the first is the likeliest to stay.
  if (reference_.proof == Proof::login && reference_is_stored_) return false;
  // The first page of a site is often public, so only a later one can show that a login is lost.
  const bool is_news =
      !reference_is_stored_ || proof > reference_.proof || (has_login && proof != Proof::login);
  reference_.url = url;
  reference_.proof = proof;
  reference_is_stored_ = true;
  return is_news;
}

void CircuitBreaker::recall(Reference reference) {
  reference_ = std::move(reference);
  reference_is_stored_ = true;
}

bool CircuitBreaker::doubts(std::string_view url, const Finding& finding) const {
  if (finding.symptom == Symptom::none || reference_.proof == Proof::nothing) return false;
  if (finding.symptom == Symptom::logged_out || state_ == State::open) return true;
  const auto openings = openings_.find(hash64(url));
  return openings == openings_.end() || openings->second < most_openings_per_url;
}

bool CircuitBreaker::vouches(const Finding& finding) const {
  return !needs_check_ && (finding.not_found || finding.proof >= std::max(reference_.proof, Proof::file));
}

CircuitBreaker::Verdict CircuitBreaker::judge_job(std::string_view url, const Finding& finding,
                                                  bool is_first_attempt, size_t held, Instant now,
                                                  const Settings& settings) {
  if (state_ == State::retesting) {
    if (finding.symptom != Symptom::none) {
      state_ = State::closed;
      return Verdict::urls_at_fault;
    }
    recover(settings);
    return Verdict::origin_at_fault;
  }
  if (state_ == State::open) {
    if (!vouches(finding)) return probe_failed(now, settings);
    reference_is_stored_ = false;
    recover(settings);
    return Verdict::pending;
  }
  if (vouches(finding)) return note_success();
  if (!doubts(url, finding)) return Verdict::pending;

  if (streak_began_with_ == 0) streak_began_with_ = hash64(url);
  if (is_first_attempt) ++streak_;
  needs_check_ |= finding.symptom == Symptom::logged_out && reference_.proof != Proof::login;
  const uint32_t enough =
      finding.symptom == Symptom::hang ? std::min(patience_, patience_with_hangs) : patience_;
  if (streak_ >= enough || held >= most_patience) state_ = State::checking;
  return Verdict::pending;
}

CircuitBreaker::Verdict CircuitBreaker::note_success() {
  state_ = State::closed;
  end_streak();
  if (slowdown_ > Duration() && ++successes_ >= successes_to_halve_slowdown) {
    successes_ = 0;
    slowdown_ = slowdown_ > 10ms ? slowdown_ / 2 : Duration();
  }
  return Verdict::urls_at_fault;
}

CircuitBreaker::Verdict CircuitBreaker::judge_check(const Finding& finding, bool refusals_held, Instant now,
                                                    const Settings& settings) {
  if (finding.symptom != Symptom::none) {
    if (state_ != State::open) {
      state_ = State::open;
      opened_at_ = now;
      probes_ = 0;
      ++openings_[streak_began_with_];
      end_streak();
    }
    trouble_ = finding.description;
    if (finding.symptom != Symptom::logged_out ||
        (probes_ + 1 < probes_for_a_login && now - opened_at_ < settings.fetch.max_outage)) {
      return probe_failed(now, settings);
    }
    state_ = State::logged_out;
    return Verdict::login_lost;
  }

  if (finding.proof < reference_.proof) reference_is_stored_ = false;  // It has moved or gone.
  if (state_ == State::open) {
    recover(settings);
    return Verdict::pending;
  }
  const bool was_long = streak_ >= patience_;
  const bool retests = refusals_held && was_long && patience_ < most_patience / 2;
  if (was_long) patience_ = std::min(patience_ * 2, most_patience);
  end_streak();
  state_ = retests ? State::retesting : State::closed;
  if (!retests) return Verdict::urls_at_fault;
  not_before_ = now + settings.fetch.retry_delay / 5;  // A rate limiter may have let only the check through.
  return Verdict::pending;
}

CircuitBreaker::Verdict CircuitBreaker::probe_failed(Instant now, const Settings& settings) {
  const FetchSettings& fetch = settings.fetch;
  if (now - opened_at_ >= fetch.max_outage && !probes_with_job()) {
    state_ = State::closed;
    return Verdict::give_up;
  }
  const Duration first = std::max(fetch.retry_delay, least_probe_wait);
  const Duration longest = std::max(first, fetch.max_outage / probes_per_outage);
  Duration wait = first;
  for (uint32_t doublings = 0; doublings < probes_ && wait < longest; ++doublings) wait *= 2;
  ++probes_;
  not_before_ = now + std::min({wait, longest, fetch.max_outage - (now - opened_at_)});
  return Verdict::origin_at_fault;
}

// The crawl's own pace may have caused the trouble, so it goes on more slowly, and checks the next symptom at
// once.
void CircuitBreaker::recover(const Settings& settings) {
  const Duration least = std::max(settings.politeness.delay, settings.fetch.retry_delay / 20);
  slowdown_ = std::clamp(slowdown_ * 2, least, least * 32);
  successes_ = 0;
  patience_ = 1;
  state_ = State::closed;
  end_streak();
}

void CircuitBreaker::end_streak() {
  streak_ = 0;
  streak_began_with_ = 0;
  needs_check_ = false;
}

}  // namespace weft
