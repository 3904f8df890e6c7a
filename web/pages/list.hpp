#pragma once

#include <atomic>
#include <future>
#include <mutex>

#include "web/pages/table.hpp"

namespace weft::web {

// The current record of every URL of a crawl's shards, to be filtered and counted. It reads the crawl once in
// the background, and after that only what is new. Safe from any thread.
class PageList {
 public:
  using Version = PageTable::Version;

  struct Place {
    size_t shard = 0;
    RecordId record = 0;
  };

  struct Snapshot {
    Version version = 0;
    uint64_t pending_records = 0;  // How many are still being read for the version that was wanted.
  };

  // Reads the matches of a filter, some at a time. It must not outlive the list or the filter.
  class Matches {
   public:
    Matches(PageList& list, const PageFilter& filter, Version version);
    // Visits up to `most` records. Returns false once there are no more.
    bool visit_next(size_t most, const RecordVisitor& visit);

   private:
    PageList& list_;
    const PageFilter& filter_;
    PageTable::Cursor cursor_;
  };

  // Starts to read the crawl.
  explicit PageList(const std::vector<std::filesystem::path>& directories);
  ~PageList() { stopping_ = true; }

  // The version `wanted`, or the latest if there is none so high. For the latest it reads the newest records,
  // and waits no longer than `patience`. Throws the Error of a read that fails; the next call tries again.
  Snapshot snapshot(size_t wanted, Duration patience);
  // Reads the newest records in the background, if it has rested for long enough. Calling this now and then
  // leaves snapshot() little to wait for.
  void keep_up();

  // Calls `visit` for each URL that the filter takes, whatever its fate. It must not call the list.
  void for_each_url(const PageFilter& filter, Version version, const std::function<void(Place, Fate)>& visit);
  // Passes over a record that has been lost.
  void read(std::span<const Place> places, const RecordVisitor& visit);

 private:
  struct Shard {
    CrawlReader crawl;
    RecordId next = 1;
    uint64_t current_rows = 0;
  };

  // Returns the update that is under way, after starting one if there is none.
  std::shared_future<void> start_update();
  void update();
  void add_new_records(size_t index);
  void drop_superseded(size_t index);

  // Only the update uses these, and there is one at a time.
  std::vector<Shard> shards_;

  std::mutex readers_mutex_;
  std::vector<CrawlReader> readers_;

  std::mutex table_mutex_;  // The update may read the table without it, since nothing else writes.
  PageTable table_;
  std::atomic<Version> version_ = 0;
  std::atomic<uint64_t> pending_records_ = 0;
  std::atomic<Instant> rested_at_{};
  std::atomic<bool> stopping_ = false;

  std::mutex update_mutex_;
  std::shared_future<void> update_;
};

}  // namespace weft::web
