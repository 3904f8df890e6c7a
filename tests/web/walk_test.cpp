#include <gtest/gtest.h>

#include <csignal>

#include "tests/support/dns_server.hpp"
#include "tests/support/http_server.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/weft.hpp"

namespace weft::test {
namespace {

class Walk : public testing::Test {
 protected:
  Walk() { std::filesystem::create_directory(temp / "tmp"); }

  void site(const std::string& host, const Strings& links, Duration wait = {}) {
    Strings urls;
    for (const std::string& link : links) urls.push_back(server.url(link, "/deep/page"));
    Reply reply = page_linking(urls);
    reply.wait = wait;
    serve(host, reply);
  }

  void serve(const std::string& host, const Reply& reply) {
    dns.add(host, "127.0.0.1");
    server.on(host + "/", reply);
  }

  Strings command(const std::string& verb, Strings flags) const {
    flags.insert(flags.begin(), {verb, server.url("a.test", "/")});
    for (const std::string& setting :
         Strings{"fetch.dns_servers=['" + dns.endpoint() + "']", "fetch.allow_addresses=['127.0.0.1']",
                 "fetch.retries=0", "politeness.delay=0"})
      flags.insert(flags.end(), {"--set", setting});
    return weft_command(flags);
  }

  Finished walk(const Strings& flags = {}) const { return run(command("walk", flags), launch); }

  HttpServer server;
  DnsServer dns;
  TempDir temp;
  const Launch launch{{{"TMPDIR", temp / "tmp"}}};
};

TEST_F(Walk, FetchesEachRootOnceAndListsTheLastLevel) {
  site("a.test", {"b.test", "www.b.test", "moved.test", "down.test", "www.a.test"});
  serve("b.test", redirect(server.url("www.b.test", "/")));
  site("www.b.test", {"a.test", "far.test"});
  serve("moved.test", redirect(server.url("new.test", "/home")));
  site("far.test", {"farther.test"});

  const Finished walked = walk();
  EXPECT_EQ(walked.status, 0) << walked;
  EXPECT_EQ(walked.out, R"(a.test
├── b.test
│   └── far.test
├── down.test  [unreachable: dns_error]
└── moved.test
    └── new.test
)");
  EXPECT_TRUE(contains(walked.err, "depth 2  far.test  from b.test\n")) << walked;
  EXPECT_TRUE(contains(walked.err, "6 domains: 3 reached, 1 unreachable, 2 listed; in ")) << walked;
  for (const char* host : {"a.test", "www.b.test", "moved.test"})
    EXPECT_EQ(targets(server.log(), host), (Strings{"/robots.txt", "/"})) << host;
  EXPECT_EQ(targets(server.log(), "far.test"), Strings{});
  EXPECT_TRUE(std::filesystem::is_empty(temp / "tmp"));
}

TEST_F(Walk, ARootThatOnlyRefreshesIsFollowedAndAFinalDotMakesNoSecondDomain) {
  site("a.test", {"b.test", "b.test."});
  serve("b.test", html("<meta http-equiv=refresh content='0;url=/home'>"));
  server.on("/home", page_linking({server.url("c.test", "/")}));
  EXPECT_EQ(walk().out, "a.test\n└── b.test\n    └── c.test\n");
  EXPECT_EQ(server.hits("/robots.txt"), 2U);
}

TEST_F(Walk, ASlowShortCutStillDecidesTheDepth) {
  site("a.test", {"quick.test", "slow.test"});
  site("quick.test", {"detour.test"});
  site("detour.test", {"goal.test"});
  site("slow.test", {"goal.test"}, std::chrono::seconds(1));
  site("goal.test", {"beyond.test"});
  EXPECT_EQ(walk({"--depth", "3"}).out, R"(a.test
├── quick.test
│   └── detour.test
└── slow.test
    └── goal.test
        └── beyond.test
)");
  EXPECT_EQ(targets(server.log(), "goal.test"), (Strings{"/robots.txt", "/"}));
}

TEST_F(Walk, AKeptWalkIsDrawnAgainWithItsGrouping) {
  site("a.test", {"x.b.test", "y.b.test", "sub.a.test"});
  const Finished walked = walk({"--group", "site", "--depth", "1", "--format", "json", "-o", temp / "kept"});
  EXPECT_EQ(parse_json_lines(walked.out).at(0).at("children").at(0).at("domain"), "b.test") << walked;
  EXPECT_EQ(weft({"walk", temp / "kept", "--format", "json"}).out, walked.out);
  EXPECT_EQ(weft({"walk", temp / "kept", "--graph"}).out, "a.test -> b.test  2\n");
  EXPECT_EQ(walk({"-o", temp / "kept"}).status, 2);
  EXPECT_EQ(weft({"walk", temp / "missing"}).status, 2);
}

TEST_F(Walk, AnOrdinaryCrawlGivesTheTreeOfAllItsPages) {
  serve("a.test", page_linking({"/more", "http://b.test/"}));
  server.on("a.test/more", page_linking({"http://b.test/2", "http://c.test/"}));
  ASSERT_EQ(run(command("crawl", {"-o", temp / "crawl"})).status, 0);
  EXPECT_EQ(weft({"walk", temp / "crawl"}).out, "a.test\n├── b.test\n└── c.test\n");
  EXPECT_TRUE(contains(weft({"walk", temp / "crawl", "--graph", "--format", "dot"}).out,
                       R"("a.test" -> "b.test" [weight=2,)"));
}

TEST_F(Walk, ACrawlThatWasSeededWithASitemapHasATree) {
  serve("a.test", {.body = "<urlset><url><loc>" + server.url("a.test", "/listed") + "</loc></url></urlset>",
                   .content_type = "application/xml"});
  server.on("/listed", page_linking({"http://b.test/"}));
  ASSERT_EQ(run(command("crawl", {"-o", temp / "crawl"})).status, 0);
  ASSERT_TRUE(contains(weft({"status", temp / "crawl", "--json"}).out, R"("sitemaps":1,)"));
  EXPECT_EQ(weft({"walk", temp / "crawl"}).out, "a.test\n└── b.test\n");
}

TEST_F(Walk, AnInterruptedWalkIsKeptAndResumes) {
  site("a.test", {"b.test"});
  site("b.test", {}, patience);
  Process walking(command("walk", {}), launch);
  ASSERT_TRUE(eventually([&] { return server.hits("/") == 2; }));
  walking.signal(SIGINT);
  const Finished stopped = walking.wait();
  EXPECT_EQ(stopped.status, 130) << stopped;

  const std::string kept = std::filesystem::directory_iterator(temp / "tmp")->path();
  EXPECT_TRUE(contains(stopped.err, "weft resume " + kept)) << stopped;
  site("b.test", {"c.test"});
  EXPECT_EQ(weft({"resume", kept}).status, 0);
  EXPECT_EQ(weft({"walk", kept}).out, "a.test\n└── b.test\n    └── c.test\n");
}

TEST_F(Walk, AnUnreachableSeedFails) {
  const Finished walked = walk();
  EXPECT_EQ(walked.status, 1);
  EXPECT_EQ(walked.out, "a.test  [unreachable: dns_error]\n") << walked;
  EXPECT_TRUE(std::filesystem::is_empty(temp / "tmp"));
}

}  // namespace
}  // namespace weft::test
