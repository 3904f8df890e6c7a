#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <deque>

#include "store/status.hpp"
#include "tests/support/http_server.hpp"
#include "tests/web/served.hpp"

// Makes the crawl that browser.js expects, and runs that script against it.
namespace weft::test {
namespace {

constexpr std::string_view markup = "<img src=x onerror=\"alert(1)\"><b>quokka</b>";
constexpr int chapters = 23;

void make_crawl(const std::filesystem::path& directory, const HttpServer& site) {
  CrawlBuilder builder(directory);
  std::deque<std::string> texts;
  const auto kept = [&](std::string text) -> std::string_view { return texts.emplace_back(std::move(text)); };
  const auto add = [&](Page page) {
    page.parent = "http://home.test/";
    builder.add(page);
  };
  Page home =
      page_at("http://home.test/", {.title = "Home", .links = {{"http://down.test/"}, {"http://hub.test/"}}});
  for (int n = 1; n <= chapters; ++n) {
    const std::string_view url = kept(fmt::format("http://home.test/{}", n));
    add(page_at(url, {.title = kept(fmt::format("Chapter {}", n)),
                      .text = "😀 The red fox sleeps.",
                      .links = {{home.url, "Up"}}}));
    home.content.links.push_back({url, "Read on"});
  }
  builder.add(home);

  Page hub = page_at("http://hub.test/", {.title = "Hub"});
  for (int n = 10; n < 70; ++n) hub.content.links.push_back({kept(fmt::format("http://leaf{}.test/", n))});
  add(hub);
  add({.url = "http://down.test/", .outcome = Outcome::dns_error});
  add(page_at("http://home.test/markup",
              {.title = markup, .description = markup, .text = markup, .links = {{home.url, markup}}}));
  add(page_at(kept(site.url("/gallery")),
              {.title = "Gallery",
               .images = {{kept(site.url("/one.svg")), "Otter one"},
                          {kept(site.url("/broken.png")), "Otter lost"},
                          {kept(site.url("localhost", "/admin.svg")), "Otter indoors"},
                          {kept(site.url("/two.svg")), markup, "Otter two"}}}));
  builder.commit();
}

Activity activity() {
  Activity activity{.explanation = "Stopped at the page limit."};
  for (int second = 0; second < 120; ++second) {
    const double pace = 400 + 80 * std::sin(second / 9.0);
    activity.history.push_back({WallTime(std::chrono::seconds(second)), pace, pace * 5e4, 100U * second});
  }
  activity.busiest_hosts = {{"busy.test", 900, 1200, 35, 930, "delay 1s"}};
  activity.slowest_hosts = {{"a-rather-long-name-for-a-host.slow.test", 3, 4, 2500}};
  activity.shards = {{0, "running", 1000, 20, 1, 12.5}, {1, "down", 234, 50, 0, 0}};
  return activity;
}

TEST(Browser, EveryViewWorks) {
  HttpServer site;
  const Reply picture{.body = R"(<svg xmlns="http://www.w3.org/2000/svg" width="320" height="200">)"
                              R"(<circle cx="160" cy="100" r="80" fill="teal"/></svg>)",
                      .content_type = "image/svg+xml"};
  site.on("/one.svg", picture);
  site.on("/two.svg", picture);
  site.on("/gallery", html("<title>The live gallery</title>"));

  const TempDir temp;
  make_crawl(temp / "crawl", site);
  publish_activity(temp / "crawl", activity());

  const Served served(temp / "crawl");
  ASSERT_TRUE(served.comes_to_index(chapters + 4));
  const Finished script = served.browse("browser.js").wait(2 * patience);
  EXPECT_EQ(script.status, 0) << script;

  EXPECT_GT(site.hits("/one.svg"), 0U);
  EXPECT_GT(site.hits("/gallery"), 0U);
  for (const LoggedRequest& request : site.log()) {
    if (request.target != "/favicon.ico") {
      EXPECT_EQ(request.header("Referer"), std::nullopt) << request.target;
    }
  }
  EXPECT_GT(site.hits("/one.svg"), 0U);
  EXPECT_EQ(site.hits("/admin.svg"), 0U);
}

}  // namespace
}  // namespace weft::test
