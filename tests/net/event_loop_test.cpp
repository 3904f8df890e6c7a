#include "engine/net/event_loop.hpp"

#include <gtest/gtest.h>

namespace weft {
namespace {

TEST(EventLoop, AnAlarmThatIsAlreadyDueCanStillBeReplaced) {
  using namespace std::chrono_literals;
  EventLoop loop;
  const Instant start = Clock::now();
  loop.set_alarm(start - 1s, [] { ADD_FAILURE(); });
  loop.post([&] { loop.set_alarm(start + 20ms, [&] { loop.stop(); }); });
  loop.run();
  EXPECT_GE(Clock::now() - start, 20ms);
}

}  // namespace
}  // namespace weft
