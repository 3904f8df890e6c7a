#include "engine/net/http/body_budget.hpp"

#include <gtest/gtest.h>

#include <boost/asio/post.hpp>

namespace weft::net {
namespace {

constexpr size_t limit_bytes = 64 << 20;
constexpr size_t piece_bytes = 64 << 10;

// Bodies that each grow by a piece in every turn of the loop.
struct Downloads {
  Awaitable<> download(size_t size) {
    BodyBudget::Share share(budget);
    for (size_t bytes = piece_bytes; bytes <= size; bytes += piece_bytes) {
      if (!share.may_grow()) {
        EXPECT_GT(size, BodyBudget::small_body_bytes);
        co_await share.wait_to_grow();
      }
      share.set(bytes);
      peak_bytes = std::max(peak_bytes, total_bytes += piece_bytes);
      co_await asio::post(executor, use_nothrow_awaitable);
    }
    total_bytes -= size;
    if (++finished % 10 == 0 && started < 330) start(BodyBudget::small_body_bytes);
    if (finished == started) loop.stop();
  }

  void start(size_t size) {
    ++started;
    spawn(executor, download(size));
  }

  EventLoop loop;
  Executor executor = executor_of(loop);
  BodyBudget budget{executor, limit_bytes};
  size_t total_bytes = 0;
  size_t peak_bytes = 0;
  int started = 0;
  int finished = 0;
};

TEST(BodyBudget, LargeBodiesAllFinishWithinItWhileSmallOnesNeverWait) {
  constexpr size_t large_bytes = 10 << 20;
  Downloads downloads;
  for (int i = 0; i < 300; ++i) downloads.start(large_bytes);
  downloads.loop.run();
  EXPECT_EQ(downloads.finished, 330);
  EXPECT_LE(downloads.peak_bytes, limit_bytes + BodyBudget::max_passes * large_bytes +
                                      330 * (BodyBudget::small_body_bytes + piece_bytes));
}

}  // namespace
}  // namespace weft::net
