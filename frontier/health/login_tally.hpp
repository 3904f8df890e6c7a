#pragma once

#include "frontier/health/examiner.hpp"

namespace weft {

// Notices a login that has never worked at one host. No page has worked that could be checked, so this goes
// by what the pages look like, and its suspicion is only reported.
class LoginTally {
 public:
  // Counts the response to a page. Returns true if suspicion() or is_unconfirmed() has changed.
  bool add(const Finding& finding, bool is_seed);
  // Notes that a page has shown a link for logging out in an earlier run.
  void note_proof() { proven_ = true; }

  // Why the login seems not to work, or empty if nothing suggests that.
  const std::string& suspicion() const { return suspicion_; }
  // Whether pages have come, and none has had a link for logging out.
  bool is_unconfirmed() const { return !proven_ && pages_ > 0; }

 private:
  bool proven_ = false;
  uint64_t pages_ = 0;
  uint64_t pages_for_strangers_ = 0;
  bool seed_turned_away_ = false;
  std::string first_sign_;
  std::string suspicion_;
};

}  // namespace weft
