#pragma once

#include <boost/container/flat_map.hpp>

#include "frontier/messages.hpp"
#include "frontier/queue/admission.hpp"
#include "frontier/queue/allowances.hpp"
#include "frontier/queue/host_picker.hpp"
#include "frontier/queue/pattern_yield.hpp"

namespace weft {

// Turns the heads of the host queues into jobs for the schedulers. It serves a bounded number of hosts at
// once, with a bounded number of jobs for each, so memory does not grow with the crawl. When memory is full
// and hosts wait that are as good, a host gives way after a minute, so a huge site can't starve the rest.
//
// A host's later tiers wait until it has no job of an earlier tier out. So a URL of an exhausted pattern is
// only cut once all that might speak for the pattern has been fetched.
//
// It has no state that needs saving, and runs on the writer's thread.
class Dispatcher {
 public:
  // A job that is to be skipped, because `pattern` is exhausted.
  struct Cut {
    FetchJob job;
    std::string pattern;
  };

  // With `refetches_only`, URLs that were never fetched stay in their queues.
  Dispatcher(CrawlStore& store, const Settings& settings, const CrawlRules& rules, HostQueues& queues,
             Admission& admission, PatternYield& patterns, HostPicker& picker, Allowances& allowances,
             bool refetches_only);

  void queue_grew(HostId host);
  void job_ended(const FetchJob& job);
  // Puts the jobs back in their queue. Their host then waits for its turn at the address.
  void take_back(const notice::Crowded& crowded);
  void note_answer(HostId host);
  bool has_jobs_out() const;
  bool from_earlier_run(const FetchJob& job) const { return job.chunk < run_start_; }

  // Adds jobs to `batches` for the hosts that run low, and for some that wait for their turns. Returns false
  // if there is more to do at once.
  bool dispatch(Instant now, std::vector<JobBatch>& batches);
  // The caller must end these jobs itself.
  std::vector<Cut> take_cuts() { return std::exchange(cuts_, {}); }

 private:
  // A chunk that has jobs out. When the last of them ends it leaves its queue, unless it `has_waiting`
  // entries.
  struct OpenChunk {
    uint64_t priority = 0;
    size_t jobs = 0;
    bool has_waiting = false;
  };

  struct Served {
    Turn turn;
    HostId domain = 0;
    Instant since;
    boost::container::flat_map<LogPosition, OpenChunk> open_chunks;
    std::array<size_t, tiers> jobs{};   // How many are out, for each tier.
    bool listed = false;                // It is in `to_visit_`.
    bool from_crowded_line = false;     // See JobBatch.
    std::optional<Address> crowded_at;  // Once this is set, it gets no more jobs.

    size_t jobs_up_to(Tier last) const;
  };

  // One visit's work on a host's queue.
  struct Loading {
    HostId host = 0;
    Served& served;
    const bool was_idle = served.open_chunks.empty();  // The host had no job out when the visit began.
    std::vector<FetchJob> jobs;
    size_t chunks_left_waiting = 0;  // All their entries must wait.
    // The last folder that was found to have all the jobs out that its trial allows.
    std::string full_folder;
    size_t chunks_read = 0;
    bool is_at_allowance = false;

    bool is_in_full_folder(const QueueEntry& entry) const {
      return !full_folder.empty() && entry.purpose == Purpose::page && entry.url.starts_with(full_folder) &&
             entry.url.find('?') == std::string::npos;
    }
  };

  size_t window() const;
  Precedence worst_served() const;
  void start_turn(HostPicker::Pick pick, Instant now);
  void end_turn(const Served& served);
  bool gives_way(const Served& served, Instant now);
  void visit_later(HostId host, Served& served);
  void visit(HostId host, Instant now, std::vector<JobBatch>& batches);
  bool load(Loading& loading, Tier tier);
  void load_chunk(Loading& loading, ChunkPlace place);
  std::optional<FetchJob> make_job(const std::shared_ptr<const Provenance>& provenance, Visit visit,
                                   QueueEntry& entry, LogPosition position);
  void promote_link_check(FetchJob& job) const;

  CrawlStore& store_;
  const Settings& settings_;
  const CrawlRules& rules_;
  HostQueues& queues_;
  Admission& admission_;
  PatternYield& patterns_;
  HostPicker& picker_;
  Allowances& allowances_;
  const bool refetches_only_;
  const LogPosition run_start_;  // Chunks before this are from an earlier run.

  boost::unordered_flat_map<HostId, Served> served_;
  std::vector<HostId> to_visit_;
  std::vector<Cut> cuts_;
};

}  // namespace weft
