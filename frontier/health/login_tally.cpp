#include "frontier/health/login_tally.hpp"

namespace weft {

bool LoginTally::add(const Finding& finding, bool is_seed) {
  const bool was_unconfirmed = is_unconfirmed();
  proven_ |= finding.proof == Proof::login;
  const bool is_for_strangers = finding.turned_away || finding.offers_login;
  if (is_for_strangers || finding.proof >= Proof::page) ++pages_;
  if (is_for_strangers && ++pages_for_strangers_ == 1) {
    first_sign_ = finding.turned_away ? "it " + finding.description
                                      : "its pages have a link for logging in, and none for logging out";
  }
  seed_turned_away_ |= is_seed && finding.turned_away;
  const bool suspects = !proven_ && (seed_turned_away_ || pages_for_strangers_ * 2 > pages_);
  if (suspects == !suspicion_.empty()) return is_unconfirmed() != was_unconfirmed;
  suspicion_ = suspects ? first_sign_ : "";
  return true;
}

}  // namespace weft
