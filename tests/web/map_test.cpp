#include <fmt/core.h>

#include <atomic>

#include "tests/support/crawl_fixture.hpp"
#include "tests/web/served.hpp"

namespace weft::test {
namespace {

using Map = CrawlFixture;

// The walk that map.js expects. Its seed links to 39 domains, which answer only once the script has asked for
// /release, and then lead to 482 more.
TEST_F(Map, FollowsAWalkInTheBrowser) {
  const auto root_of = [&](const std::string& host) { return server.url(host, "/"); };
  std::atomic<bool> released = false;
  const auto hub = [&](const std::string& host, const std::string& stem, int leaves) {
    Strings links;
    for (int n = 0; n < leaves; ++n) links.push_back(root_of(fmt::format("{}-{}.test", stem, n)));
    server.on(host + "/", [&released, links](Exchange& exchange) {
      if (eventually([&] { return released.load(); })) exchange.reply(page_linking(links));
    });
    return root_of(host);
  };
  Strings hubs = {hub("www.shop.test", "ware", 18), hub("xn--bcher-kva.test", "book", 2),
                  hub("a-very-long-name-for-a-host-that-no-box-could-hold.example.test", "long", 7),
                  root_of("down.test")};
  for (int n = 0; n < 35; ++n)
    hubs.push_back(hub(fmt::format("hub{}.test", n), fmt::format("leaf{}", n), 13));
  server.on("a.test/", page_linking(hubs));
  server.on("down.test/", failure(500));
  server.on("/release", [&](Exchange& exchange) {
    released = true;
    exchange.reply(plain(""));
  });

  Process walk(crawl_command({a()}, {"scope.mode=walk", "scope.max_depth=2", "politeness.ip_delay=0",
                                     "fetch.retries=0", "fetch.timeout=2m"}));
  ASSERT_TRUE(eventually([&] { return !status("state").empty() || !walk.running(); }));
  ASSERT_TRUE(walk.running()) << walk.err();
  const Finished script =
      Served(output()).browse("map.js", {{"WEFT_SITE", server.url("")}}).wait(2 * patience);
  released = true;
  server.stop();
  EXPECT_EQ(script.status, 0) << script;
}

TEST_F(Map, TheApiGivesEachVersionOnceAndEveryLinkOfADomain) {
  Strings urls;
  for (int n = 0; n < 18; ++n) urls.push_back(fmt::format("http://d{}.test/", n));
  Page home = page_at("http://www.a.test/", {.links = {{urls.back()}}});
  for (const std::string& url : urls) home.content.links.push_back({url});
  add_pages(output(), {home});

  const Served served(output());
  ASSERT_TRUE(eventually([&] { return !served.json("/api/domains").is_null(); }));
  const boost::json::value map = served.json("/api/domains");
  EXPECT_EQ(map.at_pointer("/domains/0/link_count"), 18);
  EXPECT_EQ(map.at_pointer("/domains/0/hosts"), boost::json::array{"www.a.test"});
  const boost::json::array links = served.json("/api/domains?links=a.test").at("links").as_array();
  EXPECT_EQ(links.size(), 18U);
  EXPECT_EQ(links.at(0), (boost::json::object{{"to", "d17.test"}, {"weight", 2}}));
  EXPECT_TRUE(served.get("/api/domains?links=z.test").starts_with("HTTP/1.1 404"));

  const std::string again = "/api/domains?known=" + field(map.as_object(), "version");
  EXPECT_TRUE(served.json(again).at("domains").is_null());
  add_pages(output(), {page_at(urls.front(), {.links = {{"http://late.test/"}}})});
  ASSERT_TRUE(eventually([&] { return served.json(again).at("current") == true; }));
  EXPECT_EQ(served.json(again).at("domains").as_array().size(), 20U);
}

}  // namespace
}  // namespace weft::test
