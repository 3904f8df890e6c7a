#include "frontier/queue/url_lifecycle.hpp"

namespace weft {

Action decide(const UrlState& state, const Sighting& sighting, bool depth_limited) {
  const bool insistent = is_insistent(sighting.offer);
  const bool shorter = !insistent && sighting.depth < state.depth;
  const bool nearer = shorter && (depth_limited || sighting.offer == Offer::seed);
  // The owner is also told of what a seed redirects to, which has depth 0, since that widens the scope.
  const bool nearer_for_owner = shorter && (depth_limited || sighting.depth == 0);
  // A stored link comes without the way that led to its page, so it only seems to be above suspicion.
  const bool cleared = is_conclusive(sighting);

  switch (state.stage) {
    case Stage::unseen: return Action::admit;
    case Stage::queued: return nearer ? Action::note_shorter_path : Action::ignore;
    case Stage::recorded:
      if (insistent) return Action::readmit;
      return nearer ? Action::move_nearer : Action::ignore;
    case Stage::provisionally_skipped:
      if (insistent) return Action::readmit;
      return nearer || cleared ? Action::admit : Action::ignore;

    case Stage::unsent: return Action::forward;
    case Stage::sent: return insistent || nearer_for_owner ? Action::forward : Action::ignore;
    case Stage::provisionally_sent:
      return insistent || nearer_for_owner || cleared ? Action::forward : Action::ignore;
  }
  return Action::ignore;
}

}  // namespace weft
