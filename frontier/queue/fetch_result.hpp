#pragma once

#include "frontier/fetch_job.hpp"
#include "frontier/queue/extraction_ledger.hpp"
#include "frontier/rules/crawl_rules.hpp"
#include "frontier/rules/page_value.hpp"
#include "store/crawl_store.hpp"

namespace weft {

// What a refetch adds to the earlier record when that record's content stands: after a 304, or a failure.
struct CarryOver {
  WallTime at;
  bool noindex = false;           // A header of the 304 said so.
  Outcome outcome = Outcome::ok;  // These three say how it failed, as in Setback.
  uint16_t status = 0;
  std::string error;
};

// What the parser pool has made of a job's response.
struct FetchResult {
  FetchJob job;
  Tally tally;
  uint64_t bytes = 0;
  std::vector<LinkBatch> links;
  // If this is set, the result has no record of its own, and the earlier record is written again with it.
  std::optional<CarryOver> carried;
  // The encoded record of any other refetch. It is not in the block, since the writer adds the page's history
  // and may store it as a short record.
  Buffer refetched;
  // The URL was only a guess, and it was wrong or has redirected. It gets no record.
  bool withdrawn = false;

  bool is_empty_shell = false;  // It was not rendered, and has scripts but next to no text.
  PageValue value;
  Extraction extraction;
  ExtractionTally extracted;
  WallTime asked_at;        // When its request began.
  std::string redirect_to;  // It is empty unless the result is a redirect that is followed.
  // When the response came, if it set a cookie and sent the visitor on: see CookieGates.
  std::optional<WallTime> passed_gate_at;
};

}  // namespace weft
