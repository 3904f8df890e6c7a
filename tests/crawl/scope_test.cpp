#include "tests/support/crawl_fixture.hpp"

namespace weft::test {
namespace {

class Bounds : public CrawlFixture {
 protected:
  Bounds() { serve_anything(); }
};

TEST_F(Bounds, EachModeReachesFurtherThanTheLast) {
  server.on("/docs/index.html", page_linking({"guide", "/docs-old", server.url("a.test", "/"), b(),
                                              server.url("blog.a.test", "/"), server.url("nota.test", "/")}));
  Strings expected;
  for (const auto& [mode, more] : std::vector<std::pair<std::string, Strings>>{
           {"prefix", {"www.a.test/docs/guide", "www.a.test/docs/index.html"}},
           {"host", {"www.a.test/docs-old"}},
           {"site", {"a.test/", "blog.a.test/"}},
           {"any", {"b.test/", "nota.test/"}}}) {
    expected.insert(expected.end(), more.begin(), more.end());
    std::ranges::sort(expected);
    discard_crawl();
    crawl({server.url("www.a.test", "/docs/index.html"), "--scope", mode});
    EXPECT_EQ(pages(), expected) << mode;
    EXPECT_EQ(skipped(), Strings{}) << mode;
    EXPECT_EQ(exported(output(), "links").size(), 6) << mode;
  }
}

TEST_F(Bounds, ExcludeBeatsIncludeAndEachUrlIsSkippedOnce) {
  server.on("/", page_linking({"/docs/a", "/docs/a.pdf", "/shop"}));
  server.on("/docs/a", page_linking({"/docs/a.pdf", "/shop"}));
  crawl({a()}, {"scope.include=['/docs/']", R"(scope.exclude=['\.pdf$'])"});
  EXPECT_EQ(targets(server.log()), (Strings{"/robots.txt", "/", "/docs/a"}));
  EXPECT_EQ(skipped(), (Strings{"a.test/docs/a.pdf excluded", "a.test/shop excluded"}));
}

TEST_F(Bounds, ABlockedDomainIsNotEvenLookedUp) {
  server.on("a.test/", page_linking({b(), server.url("x.b.test", "/"), server.url("notb.test", "/"), "/go"}));
  server.on("/go", redirect(b("/landing")));
  crawl({a(), "--scope", "any"}, {"scope.block=['B.test']"});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/go", "notb.test/"}));
  EXPECT_EQ(skipped(), (Strings{"b.test/ blocked", "b.test/landing blocked", "x.b.test/ blocked"}));
  for (const DnsQuery& query : dns.log()) EXPECT_TRUE(query.name == "a.test" || query.name == "notb.test");
}

TEST_F(Bounds, DepthCountsLinksAndNotRedirects) {
  server.on("/", page_linking({"/moved"}));
  server.on("/moved", redirect("/one"));
  server.on("/one", page_linking({"/two", "/"}));
  crawl({a(), "--depth", "1"});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/moved", "a.test/one"}));
  EXPECT_EQ(skipped(), Strings{"a.test/two depth"});
  EXPECT_EQ(field(page(a("/one")), "depth"), "1");
  EXPECT_EQ(field(page(a()), "parent"), "null");
}

TEST_F(Bounds, UnderADepthLimitThePagesDoNotDependOnTiming) {
  server.on("a.test/", page_linking({"/far"}));
  server.on("/far", page_linking({"/target"}));
  server.on("/target", page_linking({"/child"}));
  server.on("/child", page_linking({"/too-deep"}));
  server.on("b.test/", [&](Exchange& exchange) {
    EXPECT_TRUE(eventually([&] { return server.hits("/target") == 1 && !skipped().empty(); }, 20s));
    exchange.reply(page_linking({a("/target")}));
  });
  crawl({a(), b(), "--depth", "2"});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/child", "a.test/far", "a.test/target", "b.test/"}));
  EXPECT_EQ(skipped(), Strings{"a.test/too-deep depth"});
  EXPECT_EQ(field(page(a("/target")), "depth"), "1");
  EXPECT_EQ(server.hits("/target"), 1);
}

TEST_F(Bounds, ASeedsLateRedirectTakesInLinksThatWereMetBefore) {
  server.on("a.test/", page_linking({server.url("c.test", "/deep"), "/last"}));
  server.on("b.test/", [&](Exchange& exchange) {
    EXPECT_TRUE(eventually([&] { return server.hits("/last") == 1; }));
    exchange.reply(redirect(server.url("c.test", "/")));
  });
  crawl({a(), b()});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/last", "b.test/", "c.test/", "c.test/deep"}));
}

TEST_F(Bounds, AnAddedSeedTakesInLinksThatWereMetBefore) {
  server.on("a.test/", page_linking({b("/deep")}));
  crawl({a()});
  ASSERT_EQ(weft({"add", output(), b()}).status, 0);
  ASSERT_EQ(weft({"resume", output()}).status, 0);
  EXPECT_EQ(pages(), (Strings{"a.test/", "b.test/", "b.test/deep"}));
}

TEST_F(Bounds, WhatRobotsForbidsTakesFromABudgetOnlyOnce) {
  const auto sub = [&](std::string_view target) { return server.url("sub.a.test", target); };
  server.on("/robots.txt", plain("User-agent: *\nDisallow: /private\n"));
  server.in_turn("a.test/", {page_linking({sub("/private")}), page_linking({sub("/private")}),
                             page_linking({sub("/open")})});
  crawl({a()}, {"scope.max_pages_per_host=2"});
  for (int pass = 0; pass < 2; ++pass) ASSERT_EQ(weft({"recrawl", output()}).status, 0);
  EXPECT_EQ(pages(), (Strings{"a.test/", "sub.a.test/open"}));
}

TEST_F(Bounds, ASitemapOnTheHostThatASeedRedirectsToIsRead) {
  server.on("/robots.txt", plain("Sitemap: " + b("/map.txt") + "\n"));
  server.on("/map.txt", plain(b("/listed") + "\n"));
  server.on("a.test/", redirect(b()));
  crawl({a()});
  EXPECT_EQ(pages(), (Strings{"a.test/", "b.test/", "b.test/listed"}));
}

TEST_F(Bounds, ASitemapThatCannotBeReadWholeIsReported) {
  server.on("/robots.txt", plain("Sitemap: /cut\nSitemap: /missing\nSitemap: /whole\n"));
  server.on("/cut", plain("<urlset><url><loc>/1</loc></url><url></urlset>"));
  server.on("/whole", plain("<urlset><url><loc>/2</loc></url></urlset>"));
  EXPECT_TRUE(mentions(crawl({a()}).err, "2 not read whole"));
  const Rows rows = parse_json_lines(weft({"report", output(), "sitemaps", "--format", "jsonl"}).out);
  EXPECT_EQ(column(rows, "url"), (Strings{a("/cut"), a("/missing")}));
  EXPECT_EQ(field(row_for(rows, a("/cut")), "pages"), "1");
}

TEST_F(Bounds, MaxPagesIsExactAndRaisingItGoesOn) {
  server.on("/", page_linking(numbered_paths(15)));
  const Finished first = crawl({a(), b(), "--max-pages", "10"}, {"politeness.connections_per_host=4"});
  EXPECT_TRUE(mentions(first.err, "scope.max_pages"));
  EXPECT_EQ(pages().size(), 10);
  EXPECT_EQ(weft({"resume", output()}).status, 0);
  EXPECT_EQ(pages().size(), 10);
  EXPECT_EQ(weft({"resume", output(), "--set", "scope.max_pages=100"}).status, 0);
  EXPECT_EQ(pages().size(), 32);
  EXPECT_EQ(server.log().size() - server.hits("/robots.txt"), 32);
}

TEST_F(Bounds, MaxTimeEndsARunThatCanBeResumed) {
  server.on("/", page_linking({"/slow"}));
  server.on("/slow", [](Exchange& exchange) { exchange.hang(); });
  const Instant start = Clock::now();
  EXPECT_TRUE(mentions(crawl({a()}, {"scope.max_time=500ms", "fetch.timeout=1h"}).err, "the time limit"));
  EXPECT_GE(Clock::now() - start, 500ms);
  server.on("/slow", html(""));
  EXPECT_EQ(weft({"resume", output(), "--set", "scope.max_time=1h"}).status, 0);
  EXPECT_EQ(column(exported(output()), "outcome"), Strings(2, "ok"));
}

TEST_F(Bounds, MaxPagesPerHostSparesTheSeedsHosts) {
  server.on("/", page_linking({"/1", "/2", "/3", b()}));
  crawl({a(), "--scope", "any"}, {"scope.max_pages_per_host=2"});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/1", "a.test/2", "a.test/3", "b.test/", "b.test/1"}));
  EXPECT_EQ(skipped(), (Strings{"b.test/2 host_budget", "b.test/3 host_budget"}));
}

TEST_F(Bounds, OnlyNavigationIsFollowed) {
  server.on("/", html(R"(<meta http-equiv=refresh content="5; url=/refresh"><link rel=next href=/next>
      <link rel=prev href=/prev><link rel=canonical href=/canonical><link rel=stylesheet href=/style>
      <script src=/script></script><img src=/image><map><area href=/area></map><iframe src=/iframe></iframe>
      <a href=/a#one>1</a><a href=/a#two>2</a><a href=mailto:me@a.test>3</a><a href=javascript:go()>4</a>
      <form action=/form></form>)"));
  crawl({a()});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/a", "a.test/area", "a.test/canonical", "a.test/iframe",
                              "a.test/next", "a.test/prev", "a.test/refresh"}));
}

TEST_F(Bounds, ABodyOfNoUseIsNotDownloaded) {
  server.on("/", page_linking({"/film", "/after"}));
  server.on("/film", [](Exchange& exchange) {
    exchange.write("HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\nContent-Length: 5000000\r\n\r\n");
    exchange.hang();
  });
  crawl({a()}, {"fetch.timeout=1h"});
  const Row film = page(a("/film"));
  EXPECT_EQ(field(film, "outcome"), "ok");
  EXPECT_EQ(field(film, "content_type"), "video/mp4");
  EXPECT_EQ(field(film, "bytes"), "null");
  EXPECT_EQ(field(page(a("/after")), "title"), "A page");
}

TEST_F(Bounds, ResumingWithWiderBoundsFetchesWhatWasLeftOut) {
  server.on("a.test/", page_linking({"/one", b()}));
  server.on("/one", page_linking({"/two"}));
  crawl({a(), "--depth", "1"});
  EXPECT_EQ(weft({"resume", output(), "--set", "scope.max_depth=2", "--set", "scope.mode=any"}).status, 0);
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/one", "a.test/two", "b.test/"}));
  EXPECT_EQ(skipped(), Strings{});
  EXPECT_EQ(server.hits("/one"), 1);
}

TEST_F(Bounds, ASeedThatIsOnlyARefreshMovesTheCrawl) {
  server.on("a.test/",
            html("<meta http-equiv=refresh content='0;url=" + b() + "'><a href=" + b() + ">Moved</a>"));
  server.on("b.test/", page_linking({"/1"}));
  crawl({a()});
  EXPECT_EQ(pages(), (Strings{"a.test/", "b.test/", "b.test/1"}));
}

TEST_F(Bounds, AFileIsNotTakenForASeed) {
  write_file(directory / "seeds.txt", a());
  const Finished finished = run(crawl_command({"seeds.txt"}), {.directory = directory.path()});
  EXPECT_EQ(finished.status, 2);
  EXPECT_TRUE(mentions(finished.err, "--seeds"));
}

}  // namespace
}  // namespace weft::test
