#include "store/status.hpp"

#include <gtest/gtest.h>

namespace weft {
namespace {

using std::chrono::seconds;

constexpr WallTime published_at{seconds(1000)};

Activity busy_activity() {
  return {
      .at = published_at, .pages_per_second = 9, .limited_by = "disk", .explanation = "The disk is slow."};
}

TEST(RunningStatus, AnOverdueReportLosesItsLiveFigures) {
  const WallTime run_began = published_at - seconds(60);
  const CrawlStatus fresh = running_status({}, busy_activity(), run_began, published_at + seconds(2));
  EXPECT_EQ(fresh.silence, seconds(0));
  EXPECT_EQ(fresh.activity.pages_per_second, 9);

  const CrawlStatus overdue = running_status({}, busy_activity(), run_began, published_at + seconds(12));
  EXPECT_EQ(overdue.silence, seconds(12));
  EXPECT_EQ(overdue.activity.pages_per_second, 0);
}

TEST(RunningStatus, AResumedCrawlShowsNothingOfTheRunThatWasKilled) {
  const WallTime resumed = published_at + seconds(3600);
  const CrawlStatus starting = running_status({}, busy_activity(), resumed, resumed + seconds(1));
  EXPECT_EQ(starting.silence, seconds(0));
  EXPECT_FALSE(starting.activity.is_live());
  EXPECT_EQ(starting.activity.explanation, "");
  EXPECT_EQ(running_status({}, busy_activity(), resumed, resumed + seconds(8)).silence, seconds(8));
}

TEST(RunningStatus, ARunThatHasEndedOwesNoReport) {
  const Activity ended{.at = published_at, .explanation = "Finished."};
  EXPECT_EQ(running_status({}, ended, published_at - seconds(60), published_at + seconds(60)).silence,
            seconds(0));
}

}  // namespace
}  // namespace weft
