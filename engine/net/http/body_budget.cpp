#include "engine/net/http/body_budget.hpp"

namespace weft::net {

// NOLINTNEXTLINE(bugprone-exception-escape): Asio reports no error for cancelling a timer.
BodyBudget::Share::~Share() {
  set(0);
  if (has_pass_) --budget_.passes_;
  if (budget_.used_bytes_ < budget_.limit_bytes_) {
    budget_.memory_freed_.cancel();
  } else if (has_pass_) {
    budget_.memory_freed_.cancel_one();
  }
}

void BodyBudget::Share::set(size_t bytes) {
  budget_.used_bytes_ += bytes - bytes_;
  bytes_ = bytes;
}

bool BodyBudget::Share::may_grow() {
  if (has_pass_ || bytes_ <= small_body_bytes || budget_.used_bytes_ < budget_.limit_bytes_) return true;
  has_pass_ = budget_.passes_ < max_passes;
  if (has_pass_) ++budget_.passes_;
  return has_pass_;
}

Awaitable<Duration> BodyBudget::Share::wait_to_grow() {
  const Instant start = Clock::now();
  while (!may_grow()) co_await budget_.memory_freed_.async_wait(use_nothrow_awaitable);
  co_return Clock::now() - start;
}

}  // namespace weft::net
