#include "frontier/health/prober.hpp"

#include <algorithm>

namespace weft {

void Prober::add_target(HostId host) {
  std::erase(targets_, host);
  if (targets_.size() == most_probe_targets) targets_.pop_back();
  targets_.insert(targets_.begin(), host);
}

bool Prober::is_target(HostId host) const { return std::ranges::count(targets_, host) > 0; }

void Prober::probe_if_due(Instant now, const std::function<bool(HostId)>& probe) {
  if (!network_.needs_evidence()) {
    next_probe_ = now + retry_delay_ / 2;  // An ordinary request has this long to make a probe needless.
    return;
  }
  if (now < next_probe_) return;
  next_probe_ = now + std::max<Duration>(retry_delay_ * 2, std::chrono::seconds(1));
  // A host that is probed goes to the back. If it answers, add_target() brings it to the front again.
  for (size_t tried = 0; tried < targets_.size(); ++tried) {
    std::rotate(targets_.begin(), targets_.begin() + 1, targets_.end());
    if (probe(targets_.back())) return;
  }
}

}  // namespace weft
