#pragma once

#include <map>

#include "engine/cluster/outbox.hpp"

namespace weft::cluster {

// Follows the robots.txt redirects that cross shards. The shard that owns the target's host makes the
// request, at that host's pace, and sends the result back. A hop that has been received lives only in memory,
// so it is sent again if its receiver starts a new run before answering. This runs on the writer's thread.
class RemoteHops {
 public:
  RemoteHops(Outbox& outbox, const ShardReports& reports) : outbox_(outbox), reports_(reports) {}

  void delegate(uint32_t to, RobotsHop hop) {
    const std::string origin = hop.for_origin;
    send(awaited_[origin] = {std::move(hop), to});
  }

  void resend_lost() {
    for (auto& [origin, awaited] : awaited_) {
      if (fence_of(awaited.to) > awaited.fence) send(awaited);
    }
  }

  // Returns false if the result is not awaited: it is a duplicate, or is meant for an earlier run.
  bool accept(const RobotsHopResult& result) {
    const auto found = awaited_.find(result.hop.for_origin);
    if (found == awaited_.end() || found->second.hop.url != result.hop.url) return false;
    awaited_.erase(found);
    return true;
  }

  void note_received() { ++unanswered_; }
  void answer(uint32_t to, const RobotsHopResult& result) {
    --unanswered_;
    outbox_.send(to, result);
  }

  // Whether a hop may yet make this shard send something.
  bool pending() const { return unanswered_ > 0 || !awaited_.empty(); }

 private:
  struct Awaited {
    RobotsHop hop;
    uint32_t to = 0;
    uint64_t fence = 0;  // The fencing number of shard `to` when the hop was sent.
  };

  // A shard that has not started yet will start with the number 1.
  uint64_t fence_of(uint32_t shard) const { return reports_[shard] ? reports_[shard]->version.fence : 1; }

  void send(Awaited& awaited) {
    awaited.fence = fence_of(awaited.to);
    outbox_.send(awaited.to, awaited.hop);
  }

  Outbox& outbox_;
  const ShardReports& reports_;
  std::map<std::string, Awaited> awaited_;  // The key is each hop's `for_origin`.
  uint64_t unanswered_ = 0;                 // Hops that this shard has received and not yet answered.
};

}  // namespace weft::cluster
