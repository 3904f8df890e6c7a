#pragma once

#include <atomic>

#include "core/response.hpp"

namespace weft {

// The evidence that the crawler's own network works. When a host stops answering, either it or the network is
// down. The host is blamed only once another host has answered a request that started after the silence
// began. All event loops share one of these, and it takes no lock.
class NetworkHealth {
 public:
  // What has ever worked in this crawl. The crawl does not wait for a network or resolver that has never
  // worked, since a wrong setting is then the likelier cause. These numbers are stored.
  enum class Proven : uint8_t { nothing, network, resolver };

  explicit NetworkHealth(Proven proven) : proven_(proven) {}

  Proven proven() const { return proven_; }

  // Notes that `host` has answered a request that began at `started`.
  void answered(std::string_view host, Instant started);

  // Whether `failure` is the fault of an origin that has been failing `since` then. A refused connection
  // comes from the host or from a firewall, so it is only checked when there is `much_to_lose`.
  bool blames_origin(Failure failure, Instant since, bool much_to_lose);

  // Whether some origin's failure can't be judged until another host answers.
  bool needs_evidence() const { return evidence_needed_from_.load() > last_answered_.load(); }

 private:
  bool has_worked_since(Instant since);

  std::atomic<Proven> proven_;
  std::atomic<Instant> last_answered_{Instant::min()};  // The latest start of a request that was answered.
  std::atomic<Instant> evidence_needed_from_{Instant::min()};
};

}  // namespace weft
