#pragma once

#include <unordered_map>

#include "frontier/health/examiner.hpp"

namespace weft {

// Decides whether bad responses are the fault of their URLs, or show that the whole origin is in trouble: it
// has banned the crawler, is failing, or has ended its login. OriginHealth does the same for failures to
// connect. The scheduler holds the doubtful responses, and acts on the verdicts.
//
// A few symptoms in a row call for a check, which asks for the origin's reference again. If that fails too,
// the breaker opens, and the origin gets only probes, ever further apart. A probe that works closes it again.
// An origin without a reference has never worked, so its responses are taken as they come.
class CircuitBreaker {
 public:
  enum class State : uint8_t {
    closed,     // Jobs are fetched as usual.
    checking,   // The next request is for the reference.
    retesting,  // The check has passed. One refused URL is asked again, in case the refusals have just ended.
    open,       // The origin is in trouble.
    logged_out,  // The login is lost, and the origin gets no more requests.
  };

  // What is to become of the doubtful responses.
  enum class Verdict : uint8_t {
    pending,
    urls_at_fault,    // They are true, and may be recorded.
    origin_at_fault,  // They are void, and their URLs wait to be asked again.
    give_up,          // The trouble has lasted for fetch.max_outage.
    login_lost,
  };

  // Returns true if the reference has changed in a way that the next run should know of.
  bool adopt(std::string_view url, Proof proof, bool has_login);
  void recall(Reference reference);
  // Forgets the reference and any trouble, for when the reference may no longer be asked for.
  void reset() { *this = {}; }

  // Whether a job's response is to be doubted.
  bool doubts(std::string_view url, const Finding& finding) const;
  // Takes the finding for a job's response. `held` is how many responses are held, this one included.
  Verdict judge_job(std::string_view url, const Finding& finding, bool is_first_attempt, size_t held,
                    Instant now, const Settings& settings);
  // Takes the finding for the reference. `refusals_held` says whether any held response is a refusal.
  Verdict judge_check(const Finding& finding, bool refusals_held, Instant now, const Settings& settings);
  // Calls for a check although the symptoms are few, because no other request is left to settle them.
  void check_now() { state_ = State::checking; }

  State state() const { return state_; }
  const Reference& reference() const { return reference_; }
  // Every second probe is a waiting job, in case the reference alone has broken.
  bool probes_with_job() const { return state_ == State::open && probes_ % 2 == 1; }
  Instant not_before() const { return not_before_; }
  // What is added to the host's delay for a while after trouble.
  Duration slowdown() const { return slowdown_; }
  // These two describe the trouble while the breaker is open.
  const std::string& trouble() const { return trouble_; }
  Instant opened_at() const { return opened_at_; }

 private:
  bool vouches(const Finding& finding) const;
  Verdict note_success();
  Verdict probe_failed(Instant now, const Settings& settings);
  void recover(const Settings& settings);
  void end_streak();

  State state_ = State::closed;
  Reference reference_;
  bool reference_is_stored_ = false;

  uint32_t streak_ = 0;    // How many URLs have had a symptom since the origin was last seen to work.
  uint32_t patience_ = 3;  // The streak that calls for a check.
  uint64_t streak_began_with_ = 0;  // A hash of its first URL.
  // A page in the streak may be private, and the reference has no link that shows a login. A page that works
  // may then just be public, so only a check can settle the streak.
  bool needs_check_ = false;
  std::unordered_map<uint64_t, uint32_t> openings_;  // How often the breaker has opened after each URL.

  std::string trouble_;
  Instant opened_at_;
  Instant not_before_ = Instant::min();
  uint32_t probes_ = 0;  // The failed ones since it opened, counting the check.

  Duration slowdown_{};
  uint32_t successes_ = 0;  // Since the slowdown last changed.
};

}  // namespace weft
