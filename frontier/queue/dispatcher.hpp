#pragma once

#include <unordered_map>

#include "frontier/messages.hpp"
#include "frontier/queue/admission.hpp"

namespace weft {

// Turns the heads of the host queues into jobs for the schedulers. It serves a bounded number of hosts at
// once, with a bounded number of jobs for each, so memory does not grow with the crawl. When more hosts wait,
// each gives way after a minute, so a huge site can't starve the rest. It has no state that needs saving, and
// runs on the writer's thread.
class Dispatcher {
 public:
  // With `refetches_only`, URLs that were never fetched stay in their queues.
  Dispatcher(CrawlStore& store, const Settings& settings, const CrawlRules& rules, HostQueues& queues,
             Admission& admission, bool refetches_only);

  void queue_grew(HostId host);
  void job_ended(const FetchJob& job);
  bool has_jobs_out() const;
  bool from_earlier_run(const FetchJob& job) const { return job.chunk < run_start_; }

  // Adds jobs to `batches` for the hosts that run low, and for some that wait for their turns. Returns false
  // if there is more to do at once.
  bool dispatch(Instant now, std::vector<JobBatch>& batches);

 private:
  // A chunk that has jobs out. It leaves its queue when the last of them ends.
  struct OpenChunk {
    uint64_t priority = 0;
    size_t jobs = 0;
  };

  struct Served {
    Turn turn;
    Instant since;
    std::unordered_map<LogPosition, OpenChunk> open_chunks;
    size_t jobs = 0;
    bool listed = false;  // It is in `to_visit_`.
  };

  size_t window() const;
  void visit_later(HostId host, Served& served);
  void visit(HostId host, Instant now, std::vector<JobBatch>& batches);
  std::vector<FetchJob> load(HostId host, Served& served, size_t wanted);
  void promote_link_check(FetchJob& job) const;
  void load_chunk(HostId host, ChunkPlace place, Served& served, std::vector<FetchJob>& jobs);

  CrawlStore& store_;
  const Settings& settings_;
  const CrawlRules& rules_;
  HostQueues& queues_;
  Admission& admission_;
  const bool refetches_only_;
  const LogPosition run_start_;  // Chunks before this are from an earlier run.

  std::unordered_map<HostId, Served> served_;
  std::vector<HostId> to_visit_;
  uint64_t next_turn_ = 0;
};

}  // namespace weft
