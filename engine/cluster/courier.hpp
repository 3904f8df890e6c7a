#pragma once

#include <thread>

#include "core/mailbox.hpp"
#include "engine/cluster/lease.hpp"
#include "engine/cluster/streams.hpp"

namespace weft::cluster {

// What the writer has committed.
struct Committed {
  std::optional<Report> report;  // None until the run's first commit.
  std::vector<Channel> channels;
};

// What the courier has learnt.
struct News {
  bool joined = false;
  Board board;                     // With this shard's own report as Redis last took it.
  std::vector<Instant> heard;      // When each shard's report last changed.
  std::vector<uint64_t> acked;     // By each shard.
  Instant reached = Clock::now();  // When Redis last answered.
  std::string trouble;             // Why it has not since.
  Instant fetch_from;              // By then a predecessor in another place must have stopped.
  std::exception_ptr failure;      // Set once the courier has given up.
};

// The one thread of a shard that talks to Redis, so that nothing else waits for it. In each round it reads
// what the others have left, and then, if the lease is still this process's, renews it and leaves what the
// writer has committed. The public functions are for the writer's thread.
class Courier {
 public:
  // `grace` is how long a request that a predecessor has started can last.
  Courier(const Member& member, const Ledger& ledger, std::shared_ptr<Database> database, Duration grace);
  ~Courier();

  void publish(Committed committed);
  void publish_rate(uint64_t pages_per_hour) { pages_per_hour_ = pages_per_hour; }
  // Nothing if there is none since the last call.
  std::optional<News> take_news();
  std::optional<Arrival> take_arrival() { return arrivals_.try_take(); }

  // No request may start after this. Any thread may read it.
  const std::atomic<Instant>& fetch_until() const { return fetch_until_; }

  // Gives it a moment to deliver a last report, which says that the shard is no longer running.
  void finish();

 private:
  enum class Pace { at_once, soon, later, never };

  void work();
  Pace attempt(const Committed& committed);
  Pace round(const Committed& committed);
  bool claim();
  void merge(const Board& read, Commands& commands);
  bool receive();
  void sign(Report report, Commands& commands);

  const Member& member_;
  const Duration grace_;
  const bool has_moved_;
  Redis redis_;
  ShardLease lease_;
  Streams streams_;
  News draft_;
  std::optional<Instant> first_reached_;
  uint64_t rounds_ = 0;

  Mailbox<Arrival> arrivals_{16 << 20};  // While it is full, batches wait in Redis.
  std::atomic<Instant> fetch_until_{Instant::min()};
  std::atomic<uint64_t> pages_per_hour_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  Committed committed_;
  std::optional<News> news_;
  bool published_ = false;
  bool dismissed_ = false;
  bool ended_ = false;
  std::thread thread_;
};

}  // namespace weft::cluster
