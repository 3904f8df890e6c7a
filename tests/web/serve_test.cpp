#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <csignal>

#include "core/ascii.hpp"
#include "tests/web/served.hpp"

namespace weft::test {
namespace {

int status_of(const std::string& answer) { return std::stoi(answer.substr(std::size("HTTP/1.1"))); }

class Serve : public testing::Test {
 protected:
  Serve() {
    add_pages(
        crawl,
        {page_at("http://a.test/",
                 {.title = "Café \x1b[2J", .text = "𝒳 red fox", .links = {{"http://b.test/?x=1&y", "den"}}}),
         error_at("http://b.test/?x=1&y", 404)});
  }

  TempDir temp;
  const std::filesystem::path crawl = temp / "crawl";
};
using SearchCommand = Serve;

TEST_F(SearchCommand, PrintsHarmlessTextOrOneObjectALine) {
  const Finished text = weft({"search", crawl, "FOX -hen"});
  EXPECT_EQ(text.out, " 1. Café \uFFFD[2J\n    http://a.test/\n    𝒳 red *fox*\n\n");
  EXPECT_TRUE(text.err.ends_with("1 result.\n")) << text;
  EXPECT_EQ(weft({"search", crawl, "fox", "--json"}).out,
            R"({"url":"http://a.test/","title":"Café \u001b[2J","snippet":"𝒳 red fox","marks":[[6,9]]})"
            "\n");
  const Finished none = weft({"search", crawl, "-fox"});
  EXPECT_EQ(none.status, 0);
  EXPECT_EQ(none.out, "");
}

TEST_F(SearchCommand, SaysWhenMatchesArePartialAndOffersASpelling) {
  const Finished text = weft({"search", crawl, "red fxo \x1b"});
  EXPECT_TRUE(text.out.ends_with("*red* fox\n    Missing: fxo\n\n")) << text;
  EXPECT_TRUE(text.err.ends_with("match part of it.\n1 result.\nDid you mean: red fox \uFFFD\n")) << text;
  const Finished json = weft({"search", crawl, "red fxo", "--json"});
  EXPECT_EQ(boost::json::parse(json.out).at("missing"), boost::json::array{"fxo"});
  EXPECT_EQ(boost::json::parse(json.out).at("partial"), true);
}

TEST_F(SearchCommand, NamesAWrongCall) {
  const Finished unquoted = weft({"search", crawl, "red", "fox"});
  EXPECT_EQ(unquoted.status, 2);
  EXPECT_TRUE(contains(unquoted.err, "quotes")) << unquoted;
  EXPECT_EQ(weft({"search", temp / "missing", "fox"}).status, 2);
  EXPECT_FALSE(std::filesystem::exists(temp / "missing"));
}

TEST_F(SearchCommand, GoesOnAfterBeingKilledWhileIndexing) {
  constexpr int pages = 2900;
  {
    CrawlBuilder builder(crawl);
    for (int i = 0; i < pages; ++i)
      builder.add(
          page_at("http://c.test/" + std::to_string(i), {.title = std::to_string(i), .text = "many"}));
    builder.commit();
  }
  int kills = 0;
  for (const uintmax_t written : {0, 100'000, 400'000}) {
    Process search(weft_command({"search", crawl, "many"}));
    ASSERT_TRUE(eventually([&] {
      std::error_code missing;
      return !search.running() || (file_size(crawl / "search/index.db-wal", missing) > written && !missing);
    }));
    if (search.running()) search.signal(SIGKILL);
    kills += search.wait().status == -SIGKILL ? 1 : 0;
  }
  EXPECT_GT(kills, 0);
  EXPECT_TRUE(contains(weft({"search", crawl, "many"}).err, "2,900 results"));
}

TEST_F(Serve, AnswersTheApi) {
  const Served served(crawl);
  ASSERT_TRUE(served.comes_to_index(1));
  EXPECT_EQ(served.json("/api/search?q=caf%C3%A9+fox").at_pointer("/results/0/url"), "http://a.test/");
  EXPECT_EQ(served.json("/api/search?q=fox&offset=1").at("results"), boost::json::array());
  EXPECT_EQ(served.json("/api/search?q=%ff%00%").at("total"), 0);
  EXPECT_EQ(served.json("/api/search?q=red+fxo").at("spelling"), "red fox");
  EXPECT_EQ(served.json("/api/search?q=red+fxo").at("partial"), true);

  const boost::json::value page = served.json("/api/page?url=HTTP://b.test/?x=1%26y%23part");
  EXPECT_EQ(page.at_pointer("/page/status"), 404);
  EXPECT_EQ(page.at("links_in"),
            boost::json::parse(
                R"({"total":1,"pending_records":0,"first":[{"url":"http://a.test/","text":"den"}]})"));

  ASSERT_TRUE(eventually([&] { return !served.json("/api/domains").is_null(); }));
  EXPECT_EQ(served.json("/api/domains").at_pointer("/domains/1/reason"), "HTTP 404");
}

TEST_F(Serve, FollowsAGrowingCrawlAndOutlivesItsIndex) {
  const Served served(crawl);
  ASSERT_TRUE(served.comes_to_index(1));
  add_pages(crawl, {page_at("http://c.test/", {.text = "late fox"})});
  const auto finds_both = [&] {
    const boost::json::object answer = served.json("/api/search?q=fox").as_object();
    return answer.contains("total") && answer.at("total") == 2;
  };
  ASSERT_TRUE(eventually(finds_both));
  std::filesystem::rename(crawl / "search", temp / "removed");
  EXPECT_TRUE(eventually(finds_both));
}

TEST_F(Serve, MetricsAreDeclaredAndCount) {
  const std::string answer = Served(crawl).get("/metrics");
  EXPECT_TRUE(contains(answer, "\nweft_pages{outcome=\"http_error\"} 1\n")) << answer;
  EXPECT_TRUE(contains(answer, "\nweft_state{state=\"finished\"} 1\n"));
  for (auto lines = std::string_view(answer).substr(answer.find("\r\n\r\n") + 4); !lines.empty();) {
    const std::string_view line = ascii::take_field(lines, '\n');
    if (line.starts_with('#')) continue;
    EXPECT_TRUE(contains(answer, "# TYPE " + std::string(line.substr(0, line.find_first_of("{ "))) + " "))
        << line;
  }
}

TEST_F(Serve, AnswersOnlyToItsOwnNames) {
  const Served served(crawl, {"--host", "Crawls.Test"});
  for (const char* host : {"localhost:1", "LOCALHOST", "127.0.0.1:8080", "[::1]:80", "crawls.test:443"})
    EXPECT_EQ(status_of(served.get("/", host)), 200) << host;
  for (const char* host :
       {"evil.test", "localhost.evil.test", "127.0.0.1.evil.test", "evil.test@localhost", "a b"})
    EXPECT_EQ(status_of(served.get("/api/status", host)), 403) << host;
}

TEST_F(Serve, RefusesOddRequestsAndGoesOn) {
  const Served served(crawl);
  const std::vector<std::pair<std::string, int>> targets = {{"/../format", 404},
                                                            {"/search/index.db", 404},
                                                            {"*", 404},
                                                            {"/api/search?limit=101", 400},
                                                            {"/api/search?offset=-1", 400},
                                                            {"/api/search?type=x", 400},
                                                            {"/api/page?url=javascript:1", 400},
                                                            {"/api/page?url=http://c.test/", 404},
                                                            {"/?q=" + std::string(70'000, 'x'), 431}};
  for (const auto& [target, status] : targets)
    EXPECT_EQ(status_of(served.get(target)), status) << target.substr(0, 40);

  EXPECT_EQ(status_of(served.exchange("\x16\x03\x01 nonsense\r\n\r\n")), 400);
  EXPECT_EQ(status_of(served.exchange("GET / HTTP/1.0\r\n\r\n")), 400);
  EXPECT_EQ(status_of(served.exchange("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nbody")),
            405);
  const std::string two = served.exchange(
      "HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\nHEAD /main.js HTTP/1.1\r\nHost: localhost\r\nConnection: "
      "close\r\n\r\n");
  EXPECT_TRUE(contains(two, "\r\n\r\nHTTP/1.1 200") && two.ends_with("\r\n\r\n")) << two;
  EXPECT_TRUE(contains(two, "Content-Security-Policy: default-src 'none'; script-src 'self';"));
}

TEST_F(Serve, StalledClientsHoldUpNeitherOthersNorTheEnd) {
  Served served(crawl);
  std::vector<synthetic::Descriptor> stalled(100);
  for (auto& socket : stalled) socket = served.send("GET / HTTP/1.1\r\nHost: loc");
  EXPECT_EQ(status_of(served.get("/")), 200);
  char byte = 0;
  EXPECT_EQ(recv(stalled.back().get(), &byte, 1, MSG_DONTWAIT), -1);
  EXPECT_EQ(errno, EAGAIN) << "it is still waited for";
  served.process().signal(SIGTERM);
  EXPECT_EQ(served.process().wait().status, 143);
}

TEST_F(Serve, NamesABadOrBusyAddress) {
  EXPECT_EQ(weft({"serve", crawl, "--listen", "127.0.0.1:99999"}).status, 2);
  const Served first(crawl);
  const Finished second = weft({"serve", crawl, "--listen", std::to_string(first.port())});
  EXPECT_EQ(second.status, 1);
  EXPECT_TRUE(contains(second.err, "--listen")) << second;
}

}  // namespace
}  // namespace weft::test
