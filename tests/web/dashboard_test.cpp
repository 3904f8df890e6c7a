#include <csignal>

#include "store/status.hpp"
#include "tests/crash/faults.hpp"
#include "tests/support/crawl_fixture.hpp"
#include "tests/support/dnsmasq.hpp"
#include "tests/support/redis_server.hpp"
#include "tests/web/served.hpp"

// What the dashboard, `weft status` and /metrics say of real crawls that are held up, suspended or over.
namespace weft::test {
namespace {

class Dashboard : public CrawlFixture {
 protected:
  Dashboard() {
    serve_anything();
    server.on("/", page_linking(numbered_paths(2000)));
  }

  // Starts a crawl of a.test that would go on for minutes, and serves it.
  void start(Strings settings = {}, const Launch& launch = {}) {
    settings.insert(settings.begin(), {"politeness.delay=200ms", "scope.cut_traps=false"});
    crawler.emplace(crawl_command({a()}, settings), launch);
    ASSERT_TRUE(eventually([&] { return !status("state").empty() || !crawler->running(); }));
    ASSERT_TRUE(crawler->running()) << crawler->err();
    served.emplace(output());
  }

  void expect_limit(const std::string& limit, const std::string& explanation) const {
    const Finished script =
        served->browse("limit.js", {{"WEFT_LIMIT", limit}, {"WEFT_EXPLANATION", explanation}}).wait();
    EXPECT_EQ(script.status, 0) << script;
    EXPECT_TRUE(comes_to_measure("weft_limited_by{limit=\"" + limit + "\"} 1"));
  }

  bool comes_to_measure(const std::string& sample) const {
    return eventually([&] { return contains(served->get("/metrics"), "\n" + sample + "\n"); });
  }

  void expect_no_live_figures() const {
    const std::string text = weft({"status", output()}).out;
    for (const char* live : {"Longest tails", "waits for", "Limited by", "in flight"})
      EXPECT_FALSE(mentions(text, live));
    const Row json = served->json("/api/status").as_object();
    EXPECT_EQ(field(json, "longest_tails"), "[]");
    EXPECT_EQ(json.at("pages_per_second"), 0.0);
    EXPECT_TRUE(json.at("busiest_hosts").at(0).at("queued").is_null());
    const std::string metrics = served->get("/metrics");
    EXPECT_TRUE(mentions(metrics, "\nweft_pages_per_second 0\n"));
    EXPECT_FALSE(mentions(metrics, "weft_host_seconds_left"));
  }

  std::optional<Process> crawler;
  std::optional<Served> served;
};

TEST_F(Dashboard, SaysWhenTheServerOrTheCrawlIsSuspendedOrKilled) {
  server.on("/1", failure(404));
  server.on("/robots.txt", plain("User-agent: *\nDisallow: /2$\n"));
  ASSERT_NO_FATAL_FAILURE(start());
  const Finished script =
      served
          ->browse("dashboard.js", {{"WEFT_CRAWL_PID", std::to_string(crawler->pid())},
                                    {"WEFT_SERVER_PID", std::to_string(served->process().pid())}})
          .wait(2 * patience);
  ASSERT_EQ(script.status, 0) << script;
  EXPECT_EQ(crawler->wait().status, -SIGKILL);
  expect_no_live_figures();
}

TEST_F(Dashboard, StatusAndMetricsSayThatACrawlHasFallenSilent) {
  const CrawlBuilder lock_holder(output());
  std::filesystem::last_write_time(directory / "crawl/writer.lock", std::chrono::file_clock::now() - 1h);
  Activity activity{.at = wall_now() - 1min, .pages_per_second = 5, .limited_by = "politeness"};
  activity.busiest_hosts = activity.longest_tails = {{"a.test", 900, 12, 35, 930, "delay 1s"}};
  publish_activity(output(), activity);

  served.emplace(output());
  EXPECT_GE(served->json("/api/status").at("silent_ms").as_int64(), 60'000);
  EXPECT_TRUE(mentions(weft({"status", output()}).out, ": running, not responding\n"));
  EXPECT_FALSE(mentions(served->get("/metrics"), "\nweft_silent_seconds 0\n"));
  expect_no_live_figures();
}

TEST_F(Dashboard, TheChartsOfAFinishedCrawlEndWithNothingQueued) {
  server.on("/", page_linking(numbered_paths(8)));
  ASSERT_NO_FATAL_FAILURE(start());
  ASSERT_EQ(crawler->wait().status, 0);
  expect_no_live_figures();
  const boost::json::array history = served->json("/api/status").at("history").as_array();
  ASSERT_FALSE(history.empty());
  EXPECT_EQ(history.back().at("queued"), 0);
}

TEST_F(Dashboard, NamesDnsWhileTheResolverIsDown) {
  Dnsmasq resolver(Dnsmasq::Names{{"a.test", "127.0.0.1"}}, {"--local-ttl=1"});
  server.otherwise([](Exchange& exchange) { exchange.reply({.body = "A page", .close = true}); });
  ASSERT_NO_FATAL_FAILURE(start({"fetch.dns_servers=['" + resolver.endpoint() + "']"}));
  ASSERT_TRUE(eventually([&] { return server.hits("/1") > 0; }));
  resolver.stop();
  expect_limit("dns", "The resolver does not answer");
  resolver.start();
  EXPECT_TRUE(comes_to_measure("weft_limited_by{limit=\"politeness\"} 1"));
}

TEST_F(Dashboard, NamesASlowDisk) {
  ASSERT_NO_FATAL_FAILURE(start({"politeness.delay=20ms"}, with_fault(directory.path(), "slow", 0)));
  expect_limit("disk", "faster than they can be written");
}

TEST_F(Dashboard, NamesTheClusterWhileAShardOrRedisIsAway) {
  RedisServer redis;
  server.on("/", html("<title>The only page</title>"));
  ASSERT_NO_FATAL_FAILURE(start({"cluster.url=" + redis.url(), "cluster.shards=2", "cluster.shard=0"}));
  expect_limit("cluster", "waiting for shard 1 (not started)");
  redis.kill();
  EXPECT_TRUE(eventually(
      [&] { return contains(field(served->json("/api/status").as_object(), "explanation"), "Redis"); }));

  crawler->signal(SIGKILL);
  crawler->wait();
  EXPECT_EQ(served->json("/api/status").at_pointer("/shards/0/state"), "unknown");
}

}  // namespace
}  // namespace weft::test
