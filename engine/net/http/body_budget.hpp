#pragma once

#include "engine/net/async.hpp"

namespace weft::net {

// Limits the memory that one loop's unfinished bodies take. Once the limit is reached, large bodies are no
// longer read, and TCP holds their senders back. Up to `max_passes` of them get a pass to go on regardless,
// so that some always finish and free their memory. Small bodies never wait.
class BodyBudget {
 public:
  static constexpr size_t small_body_bytes = 256 << 10;
  static constexpr size_t max_passes = 8;

  // One body's part of the budget, given back when this is destroyed.
  class Share {
   public:
    explicit Share(BodyBudget& budget) : budget_(budget) {}
    Share(const Share&) = delete;
    ~Share();  // NOLINT(bugprone-exception-escape): see its definition.

    void set(size_t bytes);
    bool may_grow();
    // Waits until may_grow() is true, and returns how long that took.
    Awaitable<Duration> wait_to_grow();

    // How much of an announced Content-Length may be allocated before the bytes have arrived.
    size_t reservable_bytes() const { return budget_.used_bytes_ < budget_.limit_bytes_ / 8 ? 1 << 20 : 0; }

   private:
    BodyBudget& budget_;
    size_t bytes_ = 0;
    bool has_pass_ = false;
  };

  explicit BodyBudget(const Executor& executor, size_t limit_bytes = 256 << 20)
      : limit_bytes_(limit_bytes), memory_freed_(executor, Instant::max()) {}

 private:
  size_t limit_bytes_;
  size_t used_bytes_ = 0;
  size_t passes_ = 0;
  Timer memory_freed_;
};

}  // namespace weft::net
