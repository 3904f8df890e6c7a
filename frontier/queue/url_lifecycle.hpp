#pragma once

#include "frontier/fetch_job.hpp"
#include "frontier/rules/link_batch.hpp"
#include "store/seen/url_state.hpp"

// A URL's life, as pure functions. Admission asks them what to do, and does it.
//
//   unseen ── admit ──┬──▶ queued ── its job ends ──▶ recorded ── readmit ──▶ queued
//                     ├──▶ recorded, as skipped ── move_nearer ──▶ admit
//                     └──▶ provisionally_skipped ── a link that is not suspect ──▶ admit
//
//   unsent ── forward ──▶ sent or provisionally_sent ── news for the owner ──▶ forward
namespace weft {

// One occasion on which a URL is offered to the crawl.
struct Sighting {
  Offer offer = Offer::link;
  uint16_t depth = 0;
  bool suspect = false;  // See Candidate::is_suspect().
};

enum class Action : uint8_t {
  ignore,
  // Queue the URL at the sighting's depth, or skip it if a rule or a budget is against it.
  admit,
  // Queue the URL again at the depth that it has. If a rule or a budget is against it, its record stands.
  readmit,
  // The URL is queued already. Keep the shorter path until its job starts or ends.
  note_shorter_path,
  // Write the page's record again with the shorter path, and offer its links from there. If the record says
  // that the URL was skipped, admit it instead.
  move_nearer,
  // Tell the shard that owns the URL.
  forward,
};

// `depth_limited` says whether scope.max_depth is set. Without it depth decides nothing, so a shorter path is
// only worth the work when it makes the URL a seed.
Action decide(const UrlState& state, const Sighting& sighting, bool depth_limited);

// Whether the offer asks for URLs to be queued even though the crawl has dealt with them.
constexpr bool is_insistent(Offer offer) {
  return offer == Offer::refetch || offer == Offer::reconsider || offer == Offer::requeue;
}

// Whether any later link to the URL, at this depth or deeper, will be ignored. The parser threads are told
// of such URLs, and drop links to them.
constexpr bool is_conclusive(const Sighting& sighting) {
  return (sighting.offer == Offer::link || sighting.offer == Offer::seed) && !sighting.suspect;
}

// Whether the URLs have yet to be counted against the budgets of their hosts and domains.
constexpr bool needs_host_budget(Offer offer) { return offer != Offer::refetch && offer != Offer::requeue; }

constexpr Visit visit_of(Offer offer) { return offer == Offer::refetch ? Visit::refetch : Visit::first; }

// The stages that the actions lead to.
constexpr Stage stage_after_skip(const Sighting& sighting) {
  return sighting.suspect ? Stage::provisionally_skipped : Stage::recorded;
}
constexpr Stage stage_after_forward(const Sighting& sighting) {
  return sighting.suspect ? Stage::provisionally_sent : Stage::sent;
}

}  // namespace weft
