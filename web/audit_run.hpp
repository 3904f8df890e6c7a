#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "reports/audit.hpp"

namespace weft::web {

uint64_t count_records(Shards shards);

// Runs every report once, on a thread of its own, over the records that the crawl has at the start. Each
// report can be read as soon as it is done. Safe from any thread.
class AuditRun {
 public:
  // The findings of one report. Hold `mutex` to read the audit's entries or rows.
  struct Findings {
    Findings(const reports::Source& source, const reports::Report& report) : audit(source, {report}) {}
    const reports::Section& section() const { return audit.sections().front(); }

    const reports::Audit audit;
    std::mutex mutex;
  };

  struct Task {
    reports::Report report;
    std::shared_ptr<Findings> findings;  // Null until it is done, or if it failed.
    std::string error;
    bool has_ended() const { return findings || !error.empty(); }
  };

  struct State {
    std::vector<Task> tasks;
    std::string_view running;  // The name of the report under way; empty once all have ended.
    std::string_view step;
    uint64_t done = 0;
    uint64_t total = 0;
    Duration elapsed{};
  };

  explicit AuditRun(const std::vector<std::filesystem::path>& directories);

  uint64_t records() const { return records_; }

  // These wait up to `patience`, for all reports or for one. The one that is asked for is run next. An
  // unknown name is a UsageError.
  State state(Duration patience);
  Task task(std::string_view name, Duration patience);

 private:
  void run(const std::stop_token& stop);
  // Returns null if none is left.
  Task* start_next();

  const std::vector<CrawlReader> shards_;
  const uint64_t records_ = count_records(shards_);
  const Instant started_ = Clock::now();
  std::mutex mutex_;
  std::condition_variable ended_;
  State state_;
  Task* wanted_ = nullptr;
  std::jthread thread_;
};

}  // namespace weft::web
