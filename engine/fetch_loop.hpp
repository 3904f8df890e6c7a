#pragma once

#include <list>
#include <thread>

#include "engine/latencies.hpp"
#include "engine/net/fetcher.hpp"
#include "engine/pipeline.hpp"
#include "engine/render/renderer.hpp"
#include "frontier/schedule/scheduler.hpp"

namespace weft {

// A loop's latest figures, for the Monitor.
struct LoopReport {
  HostSurvey survey;
  uint64_t in_flight = 0;
  uint64_t peak_in_flight = 0;
  bool saturated = false;   // All its connections are in use.
  bool held_back = false;   // The parsers have kept it waiting.
  render::Report renderer;  // Only the sum of all loops has this.
};

// One thread that fetches: an event loop, and the scheduler of the hosts that belong to it.
// The public functions are for the writer's thread.
class FetchLoop {
 public:
  FetchLoop(Pipeline& pipeline, NetContext& net, size_t connections);
  ~FetchLoop();

  void deliver(std::vector<Delivery> deliveries);
  void budget_grew();
  LoopReport report() const;

  // Abandons the requests in flight, and returns when the thread has ended.
  void stop();
  // Call this only after stop().
  const Latencies& latencies() const { return latencies_; }

 private:
  void run();
  void advance();
  void start(Permit permit);
  void complete(std::list<Permit>::iterator permit, Response response);
  void abandon_unwanted_resources();
  void tick(Instant now);
  void archive_robots(std::string_view url, const Response& response);
  void note_waits(size_t first_notice);
  void hand_over();
  void wake_at(Instant when);

  Pipeline& pipeline_;
  const size_t connections_;
  EventLoop loop_;
  std::optional<Fetcher> fetcher_;
  Scheduler scheduler_;
  std::optional<warc::Recorder> recorder_;
  std::list<Permit> in_flight_;  // Look-ups are here too, though they take no connection.
  Latencies latencies_;

  bool advance_posted_ = false;
  Instant alarm_ = Instant::max();
  Instant next_tick_;
  Instant next_report_;
  std::optional<Instant> held_since_;
  Duration time_held_{};  // How long the parsers have held it back since the last report.
  LoopReport draft_;

  mutable std::mutex report_mutex_;
  LoopReport report_;
  std::thread thread_;
};

}  // namespace weft
