#pragma once

#include <vector>

#include "core/address.hpp"
#include "engine/net/async.hpp"

namespace weft::net {

// The answer to a name's A or AAAA query, where the look-up has gone ahead with the other answer alone. Its
// addresses may be the only ones that work (RFC 8305 3).
class LateAnswer {
 public:
  explicit LateAnswer(const Executor& executor) : came_(executor, Instant::max()) {}

  // `addresses` is empty if the query found none, or failed.
  void deliver(std::vector<Address> addresses) {
    addresses_ = std::move(addresses);
    has_come_ = true;
    came_.cancel();
  }

  Awaitable<std::vector<Address>> wait() {
    while (!has_come_) co_await came_.async_wait(use_nothrow_awaitable);
    co_return addresses_;
  }

 private:
  Timer came_;
  bool has_come_ = false;
  std::vector<Address> addresses_;
};

}  // namespace weft::net
