#pragma once

#include "frontier/queue/admission.hpp"

namespace weft {

// Some sites redirect every page to one URL, which sets a cookie and sends the visitor on. That gate is
// fetched once, like any URL, so the pages that were turned away have to be fetched again afterwards. Nothing
// shows that a URL is a gate until it has answered, so every redirect within a site waits for its target's
// result. The lists are in the seen-set. This runs on the writer's thread.
class CookieGates {
 public:
  // Cookies that were set before `run_start` are gone.
  CookieGates(CrawlStore& store, Admission& admission, WallTime run_start)
      : store_(store), admission_(admission), run_start_(run_start) {}

  // Call this once the redirect's record, `id`, is current and its target has been offered. `asked_at` is
  // when its request began.
  void note_redirect(std::string_view url, RecordId id, WallTime asked_at, std::string_view target);
  // Call this for every URL whose job has ended. `passed_at` is set if it has set a cookie and sent the
  // visitor on.
  void note_result(std::string_view url, std::optional<WallTime> passed_at);

 private:
  void add_waiter(UrlView gate, RecordId id);
  void refetch(RecordId id);

  CrawlStore& store_;
  Admission& admission_;
  const WallTime run_start_;
  BlockDecoder decoder_;
};

}  // namespace weft
