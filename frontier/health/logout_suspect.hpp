#pragma once

#include "frontier/health/examiner.hpp"

namespace weft {

// Finds a link that logs out and gives no sign of it. When a login is lost, the first URL to be answered as
// if to a stranger is the suspect. The session may just have expired, so the next run fetches that URL last.
// If the login ends there again, the URL is taken for the cause.
class LogoutSuspect {
 public:
  explicit LogoutSuspect(std::string earlier) : earlier_(std::move(earlier)) {}

  // `expected` is what the origin's reference has shown.
  void note(std::string_view url, const Finding& finding, Proof expected) {
    if (finding.symptom == Symptom::none && finding.proof >= std::max(expected, Proof::page)) {
      login_worked_ = true;
      url_.clear();
    } else if (finding.symptom == Symptom::logged_out && login_worked_ && url_.empty()) {
      url_ = url;
    }
  }

  // The suspect of this run, or empty.
  const std::string& url() const { return url_; }
  bool was_suspected(std::string_view url) const { return url == earlier_; }

 private:
  std::string earlier_;
  std::string url_;
  bool login_worked_ = false;
};

}  // namespace weft
