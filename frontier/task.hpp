#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frontier/echoes.hpp"
#include "frontier/variants.hpp"
#include "store/log/frame_log.hpp"
#include "store/seen/fingerprint.hpp"

namespace weft {

// What a recrawl compares a page with.
struct Earlier {
  std::string etag;
  std::string last_modified;
  std::string archive_digest;
  WallTime archived_at;
  uint64_t digest = 0;
  bool good = false;    // It was a page or a redirect, not a failure.
  bool hashed = false;  // Its body was downloaded.
  bool noindex = false;
  bool requisites_sought = false;
  Change if_still_failing = Change::unchanged;  // A retry must not undo what this recrawl has found.
  bool operator==(const Earlier&) const = default;
};

// How some URLs were reached. Those that were found together share one.
struct Route {
  std::string parent;
  uint16_t depth = 0;           // Seeds, and what they redirect to, have depth 0.
  bool scheme_guessed = false;  // See Seed.
  bool repeat = false;          // They have been fetched before, so they take nothing from any budget.

  std::vector<uint32_t> redirects;  // A hash of each URL that redirected on the way here, in order.
  bool fresh_cookies = false;       // One was set on that way, so a URL met twice on it may answer otherwise.

  Echo echo;

  std::optional<Earlier> earlier;
  bool operator==(const Route&) const = default;
};

// A URL that is out of the durable queue on loan: it stays there until its record is committed.
struct Task {
  std::string url;
  Purpose purpose = Purpose::page;
  std::shared_ptr<const Route> route;
  LogPosition chunk = 0;  // The part of its host's queue that holds it.
  bool trusted = false;   // Exempt from the address guard.
  bool counted = false;   // It holds one unit of the page budget.
  uint8_t attempts = 0;
  uint16_t last_status = 0;  // The error status that it is being retried for.

  bool needs_budget() const { return !counted && !route->repeat && purpose != Purpose::sitemap; }
};

struct Veto {
  SkipReason reason = SkipReason::excluded;
  std::string detail;
};

// A URL that a page gave, with all that can be worked out about it away from the writer's thread.
struct Candidate {
  std::string url;
  Purpose purpose = Purpose::page;
  Fingerprint key;
  HostId host = 0;
  HostId domain = 0;  // Of its registrable domain.
  std::optional<Veto> veto;
  std::optional<Family> family;

  // Whether it may be kept out now, and yet be let in when it is met again: by another way, or, for a
  // sitemap, once its host has joined the scope.
  bool doubtful() const {
    return family || (veto && (veto->reason == SkipReason::trap || purpose == Purpose::sitemap));
  }
};

struct Finds {
  Route route;
  std::vector<Candidate> candidates;  // Those of one host are adjacent.
  bool again = false;                 // Queue them even if they have been dealt with before.
  bool budgeted = false;  // They have been queued before, and counted against their hosts' budgets then.
  bool stored =
      false;  // They come from a record, without the way that led to it, so they can't clear a doubt.
};

}  // namespace weft
