#pragma once

#include <functional>
#include <memory>

#include "core/time.hpp"

namespace weft {

// An Asio io_context behind a light header. Any thread may call post() and stop(). Everything else belongs to
// the thread that calls run().
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  // Returns after stop(). An exception from a callback comes out of here.
  void run();
  void stop();
  void post(std::function<void()> callback);

  // The loop has one alarm; setting it again replaces the earlier one.
  void set_alarm(Instant when, std::function<void()> callback);

  // Destroys every pending callback and suspended coroutine without running it. The loop must have stopped,
  // and cannot run again.
  void shut_down();

  struct State;
  State& state() { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

}  // namespace weft
