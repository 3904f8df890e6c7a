#pragma once

#include "frontier/health/login_tally.hpp"
#include "frontier/health/logout_suspect.hpp"
#include "frontier/schedule/host_context.hpp"
#include "frontier/schedule/origin_state.hpp"
#include "frontier/schedule/permit.hpp"
#include "store/status.hpp"

namespace weft {

// Where most of a host's time goes.
enum class Wait : uint8_t {
  delay,
  rest,
  responses,
  retry,
  recovery,
  address,
  resolver,
  network,
  renderer,
  count
};

// Decides what one host name is asked next, and when: robots.txt first, the delays, rests and retries, and
// when to give up. Every job that it is given leaves once, through HostContext, as fetched or as skipped.
//
// host_state.cpp chooses requests, host_replies.cpp takes their responses, host_trouble.cpp deals with those
// that may show the host to be in trouble, host_resources.cpp serves the pages that are being rendered, and
// host_activity.cpp describes the host for `weft status`.
class HostState {
 public:
  HostState(std::string name, const HostMemory& memory, HostContext& context, Instant now);

  HostId id() const { return id_; }
  const std::optional<Address>& address() const { return address_; }

  void accept(Delivery::Body message, Instant now);
  // Makes a probe the host's next request. Returns false if the host is failing, busy or set aside.
  bool probe();

  // Ends the jobs that need no request, and says when the next request may start. Returns nothing if that
  // depends on a delivery, a response or the page budget.
  std::optional<Instant> due(Instant now);
  // Call these two once the host is due. With `resolve_first`, an unknown address is looked up first.
  Lane lane(bool resolve_first) const;
  std::optional<Permit> permit(Instant now, bool resolve_first);
  // A request `was_slow` if it took much longer than most.
  void complete(Permit permit, Response response, bool was_slow, Instant now);
  // Takes back a permit whose request was abandoned to make room. It counts as no attempt.
  void take_back(Permit permit, Instant now);
  // Whether the request may be abandoned. That is done to a host only a few times in a row.
  bool may_abandon(const Permit& permit) const;
  // Gives up all of the host's jobs, unless it has begun on any of them or on anything that they wait for.
  std::vector<FetchJob> give_back_jobs();
  // See Scheduler::book_resend().
  std::optional<Duration> book_resend(Instant now);

  bool has_jobs() const;
  bool has_resource_jobs() const;
  bool waits_for_renderer() const;
  bool has_side_request() const { return probe_ || !hops_.empty(); }
  // The time from which the host can be forgotten without being impolite, or nothing while it has work.
  std::optional<Instant> idle_from() const;

  Wait wait(Instant now) const;
  // The numbers of activity(), without the cost of making its text. Its counts are only good enough to choose
  // the hosts to list; the writer knows the true ones.
  HostActivity figures(Instant now) const;
  HostActivity activity(Instant now) const;

 private:
  using Verdict = CircuitBreaker::Verdict;

  void recall(const CachedRobots& cached, bool is_latest, Instant now);
  void take(JobBatch& batch, Instant now);
  void take(RobotsHop& hop, Instant now);
  void take(RobotsHopResult& result, Instant now);
  void take(ProbeTarget& target, Instant now);
  void take(ResourceJob& job, Instant now);

  Duration delay() const;
  Duration slowdown() const;
  Duration mean_response() const;
  Instant next_allowed() const;
  OriginState& origin(std::string_view name);
  bool needs_rules(const OriginState& origin, Instant now) const;
  std::optional<Instant> next_job_at(const OriginState& origin, Instant now) const;
  std::optional<Instant> work_at(const OriginState& origin, Instant now) const;
  Duration longest_rest() const;
  void set_aside_if_wait_too_long(Instant now);
  bool pay_for(FetchJob& job);
  std::optional<FetchJob> next_job(OriginState& origin, Instant now);
  bool fill_from_origins(Permit& permit, bool resolve_first);

  void end_jobs_without_request(OriginState& origin, Instant now);
  bool end_without_request(OriginState& origin, FetchJob& job, Instant now);
  void skip(FetchJob job, Veto veto);
  void finish(FetchJob job, Response response);

  void choose_lane(const Response& response, bool was_slow);
  void note_response(const Response& response, bool is_check, Instant now);
  void complete_job(OriginState& origin, Permit& permit, Response response, Instant now);
  void retry_later(OriginState& origin, FetchJob job, const Response& response, Instant now);
  void complete_robots(OriginState& origin, RobotsReply reply, uint8_t hops, Instant last_answered,
                       Instant now);
  void adopt_rules(OriginState& origin, std::string_view file, Instant now);
  void origin_failed(OriginState& origin, OriginHealth::FailedAttempt attempt, const std::string& error);
  void origin_failed(OriginState& origin, const Permit& permit, const Response& response, Instant now);
  void give_up(OriginState& origin, Failure failure, const std::string& error, Instant now);
  void fall_back_to_http(OriginState& origin, const std::string& error);

  void end_resources_without_request(OriginState& origin, Instant now);
  bool give_up_for_resources(OriginState& origin, Failure failure, const std::string& error, Instant now);
  void complete_resource(OriginState& origin, Permit& permit, Response response, Instant now);

  Finding examine(OriginState& origin, const FetchJob& job, const Response& response);
  void judge(OriginState& origin, FetchJob job, Response response, Instant started, Instant now);
  void complete_check(OriginState& origin, const Response& response, Instant now);
  void act_on(Verdict verdict, OriginState& origin, Instant evidence_at, Instant now);
  void record_held(OriginState& origin, Instant ended_by);
  void put_back(OriginState& origin);
  void report_lost_login(OriginState& origin);
  void settle_held(OriginState& origin, Instant now);
  void fill_for_breaker(OriginState& origin, Permit& permit);
  const OriginState* origin_in_trouble() const;

  HostContext& context_;
  std::string name_;
  HostId id_;
  bool has_login_;
  bool is_folder_;                 // There is no server to spare, and no robots.txt to obey.
  bool only_checks_links_ = true;  // Every job so far was a link check.
  LoginTally login_;
  LogoutSuspect logout_suspect_;
  std::list<OriginState> origins_;

  // Side requests are made for another origin's sake, or the whole crawl's. They go before the host's jobs.
  std::optional<ProbeTarget> probe_;
  std::list<RobotsHop> hops_;

  std::optional<Address> address_;
  bool looked_up_ = false;
  bool lookup_failed_ = false;
  bool resolving_ = false;

  Lane lane_ = Lane::prompt;  // The lane of its next request, apart from any look-up.
  bool was_slow_ = false;     // Its last response was slow.
  uint32_t abandoned_ = 0;    // How many of its latest requests in a row were abandoned.

  uint32_t in_flight_ = 0;
  Instant last_contact_;  // The latest start or end of a request, or a time booked for a later one.
  Instant rest_until_;
  Duration crawl_delay_{};
  uint32_t shards_asking_ = 1;  // See ResourceJob.
  uint32_t refusals_ = 0;       // How many of its latest responses in a row were 429 or 503.
  std::string set_aside_;       // Why the host is set aside, or empty if it is not.

  uint64_t queued_ = 0;
  uint64_t responses_ = 0;  // Requests that timed out count too, since they take time.
  Duration response_time_{};
};

}  // namespace weft
