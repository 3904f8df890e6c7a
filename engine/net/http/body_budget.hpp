#pragma once

#include "engine/net/sleeper.hpp"
#include "engine/net/task.hpp"

namespace weft::net {

// Bounds the memory in one loop's unfinished bodies. Once it is spent, large bodies stop being read, and TCP
// holds their senders back. A few of them go on regardless, so some always finish and make room. Small bodies
// never wait.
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
    // Waits until may_grow(), and gives the time that took.
    Task<Duration> wait_to_grow();

    // How much may be allocated on the word of a Content-Length.
    size_t reservable_bytes() const { return budget_.used_bytes_ < budget_.limit_bytes_ / 8 ? 1 << 20 : 0; }

   private:
    BodyBudget& budget_;
    size_t bytes_ = 0;
    bool has_pass_ = false;
  };

  explicit BodyBudget(EventLoop& loop, size_t limit_bytes = 256 << 20)
      : loop_(loop), limit_bytes_(limit_bytes) {}

 private:
  EventLoop& loop_;
  size_t limit_bytes_;
  size_t used_bytes_ = 0;
  size_t passes_ = 0;
  WaitList waiting_;
};

}  // namespace weft::net
