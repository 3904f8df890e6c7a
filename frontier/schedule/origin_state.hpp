#pragma once

#include <algorithm>
#include <list>

#include "frontier/health/circuit_breaker.hpp"
#include "frontier/health/origin_health.hpp"
#include "frontier/messages.hpp"
#include "parser/robots.hpp"

namespace weft {

// One scheme and port of a host. Each has its own robots.txt, and can be down while the others work.
struct OriginState {
  struct Retry {
    Instant at;
    FetchJob job;
  };

  // The response to a job's last attempt, which is kept back until `breaker` knows who is at fault.
  struct Held {
    Fetched fetched;
    Symptom symptom = Symptom::none;
    Instant ended;
  };

  // While the crawl has given up on an origin, its jobs end without a request. They end as failed pages if
  // there is a `failure`, and otherwise as skipped with `veto`.
  struct GivenUp {
    Failure failure = Failure::none;
    Veto veto;
    Instant until;
  };

  std::string name;
  std::list<FetchJob> ready;  // They are in order of priority.
  std::list<Retry> retries;   // The soonest is first.
  std::list<Held> held;       // The oldest is first.
  std::list<ResourceJob> resources;
  uint32_t in_flight = 0;
  bool trusted = false;  // See FetchJob.

  std::optional<RobotsRules> rules;
  Instant rules_expire = Instant::min();
  bool awaiting_rules = false;  // Its robots.txt, or a hop of it, is being fetched.

  OriginHealth health;
  CircuitBreaker breaker;
  std::optional<GivenUp> given_up;
  std::optional<GivenUp> unreachable;       // The same for its resource jobs alone.
  std::optional<ProbeTarget> probe_target;  // Set once it has answered.

  bool has_jobs() const { return !ready.empty() || !retries.empty() || !held.empty(); }

  bool has_work() const { return has_jobs() || !resources.empty(); }
  // Whether its breaker chooses its requests.
  bool is_in_doubt() const { return breaker.state() != CircuitBreaker::State::closed && has_jobs(); }

  std::list<Held>::iterator first_refusal() {
    return std::ranges::find(held, Symptom::refusal, &Held::symptom);
  }

  void add(FetchJob job) {
    trusted = job.trusted;
    auto place = ready.end();
    while (place != ready.begin() && std::prev(place)->priority > job.priority) --place;
    ready.insert(place, std::move(job));
  }

  void retry(FetchJob job, Instant at) {
    auto place = retries.end();
    while (place != retries.begin() && std::prev(place)->at > at) --place;
    retries.insert(place, {at, std::move(job)});
  }
};

}  // namespace weft
