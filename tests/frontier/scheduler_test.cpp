#include "tests/frontier/scheduler_fixture.hpp"

namespace weft::test {
namespace {

using Times = std::vector<Duration>;

bool is_robots(const std::string& url) { return url.ends_with("/robots.txt"); }

auto robots_saying(std::string text) {
  return [text = std::move(text)](const std::string& url) { return answer(200, is_robots(url) ? text : ""); };
}

TEST_F(SchedulerTest, RobotsComesFirstAndTheDelayRunsFromTheEndOfEachResponse) {
  web = robots_saying("User-agent: *\nDisallow: /private");
  queue({"http://a.test/1", "http://a.test/private", "http://a.test/2"});
  run_for(10s);
  EXPECT_EQ(visits.at(0).url, "http://a.test/robots.txt");
  EXPECT_EQ(times("a.test"), (Times{0ms, 1200ms, 2400ms}));
  EXPECT_EQ(skipped.at("http://a.test/private").detail, "Disallow: /private");
}

TEST_F(SchedulerTest, CrawlDelayCoversEveryOriginOfTheHostAndAllowsOneConnection) {
  settings.politeness.connections_per_host = 4;
  web = robots_saying("User-agent: *\nCrawl-delay: 10");
  queue({"http://a.test/1", "https://a.test/1"});
  run_for(1min);
  EXPECT_EQ(times("a.test"), (Times{0ms, 10'200ms, 20'400ms, 30'600ms}));
}

TEST_F(SchedulerTest, AResendTakesATurnFromTheHostsOtherConnections) {
  settings.politeness.robots = false;
  settings.politeness.connections_per_host = 4;
  queue({"http://a.test/1", "http://a.test/2"});
  run_for(100ms);
  EXPECT_EQ(book_resend("a.test"), 1s);
  EXPECT_EQ(book_resend("a.test"), 2s);
  run_for(10s);
  EXPECT_EQ(times("a.test"), (Times{0ms, 3100ms}));
}

TEST_F(SchedulerTest, ARestingHostHasNoTurnForAResend) {
  web = [](const std::string&) { return answer(429); };
  queue({"http://a.test/"});
  run_for(300ms);
  EXPECT_EQ(book_resend("a.test"), std::nullopt);
}

TEST_F(SchedulerTest, HostsOnOneAddressTakeTurns) {
  addresses = {{"a.test", "127.0.0.9"}, {"b.test", "127.0.0.9"}, {"c.test", "127.0.0.9"}};
  queue({"http://a.test/", "http://b.test/", "http://c.test/", "http://alone.test/"});
  run_for(1s);
  EXPECT_EQ(times("://a.test"), Times{0ms});
  EXPECT_EQ(times("b.test"), Times{100ms});
  EXPECT_EQ(times("c.test"), Times{200ms});
  EXPECT_EQ(times("alone"), Times{0ms});
}

TEST_F(SchedulerTest, RetryAfterRestsOnlyThatHost) {
  web = [&](const std::string& url) {
    if (url != "http://a.test/1" || times(url).size() > 1) return answer(200);
    return Response{.status = 429, .retry_after = 10min};
  };
  queue({"http://a.test/1", "http://a.test/2", "http://b.test/1", "http://b.test/2"});
  run_for(11min);
  EXPECT_EQ(times("a.test"), (Times{0ms, 1200ms, 601'400ms, 602'600ms}));
  EXPECT_EQ(times("b.test"), (Times{0ms, 1200ms, 2400ms}));
  EXPECT_EQ(fetched.at("http://a.test/1").status, 200);
}

TEST_F(SchedulerTest, RetriesDoubleWithJitterAndThenEnd) {
  web = [](const std::string& url) { return answer(is_robots(url) ? 404 : 500); };
  queue({"http://a.test/1"});
  run_for(5min);
  const Times attempts = times("/1");
  ASSERT_EQ(attempts.size(), 4U);
  for (size_t i = 1; i < attempts.size(); ++i) {
    const Duration wait = attempts[i] - attempts[i - 1] - latency;
    const Duration base = 5s * (1 << (i - 1));
    EXPECT_TRUE(wait >= base && wait <= base * 5 / 4 + step) << i;
  }
  EXPECT_EQ(fetched.at("http://a.test/1").status, 500);
}

TEST_F(SchedulerTest, AnAbsurdWaitSetsTheHostAside) {
  web = [](const std::string& url) {
    if (url == "http://a.test/robots.txt") return answer(200, "User-agent: *\nCrawl-delay: 86400");
    return url == "http://b.test/1" ? Response{.status = 503, .retry_after = 1000h} : answer(200);
  };
  queue({"http://a.test/1", "http://b.test/1", "http://b.test/2"});
  run_for(5s);
  EXPECT_EQ(skipped.at("http://a.test/1").reason, SkipReason::set_aside);
  EXPECT_EQ(skipped.at("http://b.test/2").reason, SkipReason::set_aside);
  EXPECT_EQ(fetched.at("http://b.test/1").status, 503);
  EXPECT_EQ(visits.size(), 3U);
}

TEST_F(SchedulerTest, Rfc9309_2_3_1_4_UnreachableRobotsHoldsTheUrls) {
  web = [&](const std::string& url) {
    return answer(url.starts_with("http://a") && elapsed() > 1min ? 200 : 500);
  };
  queue({"http://a.test/1", "http://b.test/1"});
  run_for(10min);
  EXPECT_GT(times("a.test/1").at(0), 1min);
  EXPECT_EQ(times("b.test/1"), Times{});
  EXPECT_EQ(skipped.at("http://b.test/1").reason, SkipReason::robots_unavailable);
}

TEST_F(SchedulerTest, Rfc9309_2_3_1_2_ARedirectWaitsItsTurnAtTheOtherHost) {
  web = [](const std::string& url) {
    if (url == "http://a.test/robots.txt") return Response{.status = 301, .location = "//b.test/rules"};
    return answer(200, url.ends_with("rules") ? "User-agent: *\nDisallow: /1" : "");
  };
  queue({"http://a.test/1", "http://b.test/1"});
  run_for(10s);
  EXPECT_EQ(times("b.test"), (Times{0ms, 1200ms, 2400ms}));
  EXPECT_TRUE(skipped.contains("http://a.test/1"));
  EXPECT_TRUE(fetched.contains("http://b.test/1"));
}

TEST_F(SchedulerTest, Rfc9309_2_4_RulesAreRenewedAfterADay) {
  queue({"http://a.test/1"}, {.robots = {{"http://a.test", "", wall_start - 23h}}});
  queue({"http://b.test/1"}, {.robots = {{"http://b.test", "", wall_start - 24h}}});
  run_for(5s);
  EXPECT_EQ(times("a.test/robots").size(), 0U);
  EXPECT_EQ(times("b.test/robots").size(), 1U);
}

TEST_F(SchedulerTest, WaitsFromAnEarlierRunStillHold) {
  quiet_since = Instant(1000h) - 2s;
  queue({"http://a.test/1"}, {.robots = {{"http://a.test", "User-agent: *\nCrawl-delay: 5", wall_start}}});
  queue({"http://b.test/1"}, {.rest = {wall_start - 1s, wall_start + 7s}});
  run_for(8s);
  EXPECT_EQ(times("a.test"), Times{3s});
  EXPECT_EQ(times("b.test"), Times{7s});
}

TEST_F(SchedulerTest, AClockThatIsSetBackMakesNoWaitLongerThanItWasAskedToBe) {
  queue({"http://a.test/1"}, {.rest = {wall_start + 2h, wall_start + 2h + 3s}});
  run_for(8s);
  EXPECT_EQ(times("a.test/robots.txt"), Times{3s});
  EXPECT_TRUE(fetched.contains("http://a.test/1"));
}

TEST_F(SchedulerTest, ARestIsStoredByTheWallClockAfterTheMachineHasSlept) {
  web = [](const std::string& url) {
    return is_robots(url) ? answer(404) : Response{.status = 429, .retry_after = 10min};
  };
  queue({"http://a.test/1"});
  slept = 8h;
  run_for(5s);
  ASSERT_EQ(pauses.size(), 1U);
  EXPECT_GE(pauses[0].rest.until, wall_start + slept + 10min);
}

TEST_F(SchedulerTest, AForbiddingCrawlDelayIsWaitedOutAndThenRenewed) {
  const auto asking = [&](const std::string& origin, const char* seconds) {
    return HostMemory{
        .robots = {{origin, std::string("User-agent: *\nCrawl-delay: ") + seconds, wall_start - 48h}}};
  };
  quiet_since = Instant(1000h) - 3h;
  queue({"http://a.test/1", "http://a.test/2"}, asking("http://a.test", "7200"));
  queue({"http://b.test/1"}, asking("http://b.test", "18000"));
  run_for(5s);
  EXPECT_EQ(times("a.test").size(), 3U);
  EXPECT_EQ(times("b.test"), Times());
  EXPECT_EQ(skipped.at("http://b.test/1").reason, SkipReason::set_aside);
}

TEST_F(SchedulerTest, AnOutageCostsNoUrl) {
  web = [&](const std::string&) {
    return elapsed() > 2s && elapsed() < 20min ? failing(Failure::connect_timeout) : answer(200);
  };
  queue({"http://a.test/1", "http://a.test/2", "http://a.test/3", "http://b.test/1", "http://b.test/2"});
  run_for(22min);
  EXPECT_EQ(fetched.size(), 5U);
  for (const auto& [url, response] : fetched) EXPECT_EQ(response.status, 200) << url;
  EXPECT_FALSE(outage);
}

TEST_F(SchedulerTest, AnOutageThatLastsIsReportedAndStillCostsNoUrl) {
  web = [](const std::string& url) { return is_robots(url) ? answer(404) : failing(Failure::unreachable); };
  queue({"http://a.test/1"});
  run_for(31min);
  EXPECT_TRUE(outage);
  EXPECT_TRUE(fetched.empty());
}

TEST_F(SchedulerTest, TheLastHostsDeathIsToldFromAnOutageByAskingAnother) {
  web = [](const std::string& url) {
    return url.starts_with("http://dead") ? failing(Failure::connect_timeout) : answer(200);
  };
  queue({"http://a.test/1"});
  run_for(1min);
  queue({"http://dead.test/1", "http://dead.test/2"});
  run_for(2min);
  EXPECT_EQ(fetched.at("http://dead.test/2").failure, Failure::connect_timeout);
  // A failure counts only once another host has answered since the one before.
  EXPECT_EQ(times("dead.test").size(), 6U);
  EXPECT_EQ(times("a.test/robots.txt").size(), 4U);
}

TEST_F(SchedulerTest, ADeadPortDoesNotHoldUpTheHostsOthers) {
  web = [](const std::string& url) {
    return url.starts_with("https") ? failing(Failure::refused) : answer(200);
  };
  queue({"https://a.test/1", "http://a.test/1", "http://a.test/2"});
  run_for(4s);
  EXPECT_EQ(fetched.size(), 2U);
}

}  // namespace
}  // namespace weft::test
