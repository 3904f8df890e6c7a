#pragma once

#include <memory>
#include <string>

#include "frontier/rules/provenance.hpp"
#include "store/log/frame_log.hpp"
#include "store/seen/fingerprint.hpp"

namespace weft {

// Whether a queued URL has been fetched before. Refetches go first, and the page limit does not stop them.
enum class Visit : uint8_t { first, refetch };

// What a job owes to the page budget.
enum class Charge : uint8_t {
  due,     // It must take a unit before its first request.
  paid,    // It holds a unit, which goes back if the job does not end as a page that answered.
  exempt,  // It is a refetch or a sitemap, so it adds no page.
};

// A URL that has been handed to a scheduler. Its queue entry stays on disk until its record is committed, so
// a job that is lost in a crash is made again.
struct FetchJob {
  std::string url;
  Purpose purpose = Purpose::page;
  std::shared_ptr<const Provenance> provenance;
  LogPosition chunk = 0;     // The chunk of its host's queue that holds its entry.
  HostId domain = 0;         // The id of its registrable domain, if the crawl keeps ranks.
  bool trusted = false;      // The user typed its address, so the address guard lets it through.
  bool is_nofollow = false;  // The link to it says rel=nofollow.
  Visit visit = Visit::first;
  Charge charge = Charge::due;
  uint32_t priority = 0;           // A scheduler takes the jobs of an origin from the lowest priority up.
  std::vector<uint64_t> patterns;  // Those whose trials it is part of: see PatternYield.
  uint8_t attempts = 0;            // How many attempts have failed.
  uint16_t last_status = 0;        // The error status of the last of those, or 0 if it had none.
};

}  // namespace weft
