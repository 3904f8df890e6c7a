#include <fmt/core.h>
#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <deque>
#include <map>
#include <random>

#include "tests/support/http_server.hpp"
#include "tests/web/served.hpp"

// The API behind the Pages, Reports and Details views.
namespace weft::test {
namespace {

// Asks until the server has read all that the answer needs.
boost::json::value settled(const Served& served, const std::string& target) {
  boost::json::value answer;
  EXPECT_TRUE(eventually([&] {
    answer = served.json(target);
    const boost::json::object& fields = answer.as_object();
    if (fields.contains("running")) return fields.at("running").is_null();
    return !fields.contains("pending_records") || fields.at("pending_records") == 0;
  }));
  return answer;
}

Strings listed_urls(const Served& served, const std::string& filters) {
  const boost::json::value answer = settled(served, "/api/pages?limit=1000&" + filters);
  Strings urls;
  for (const boost::json::value& row : answer.at("rows").as_array())
    urls.emplace_back(row.at("url").as_string());
  EXPECT_EQ(answer.at("total").to_number<size_t>(), urls.size()) << filters;
  std::sort(urls.begin(), urls.end());
  return urls;
}

// The body as curl, which knows chunks, receives it.
std::string downloaded(const Served& served, const std::string& target,
                       const std::string& version = "--http1.1") {
  const Finished curl =
      run({"curl", "-sSf", version, fmt::format("http://127.0.0.1:{}{}", served.port(), target)});
  EXPECT_EQ(curl.status, 0) << curl;
  return curl.out;
}

class Lists : public testing::Test {
 protected:
  std::string_view kept(std::string text) { return texts_.emplace_back(std::move(text)); }

  TempDir temp;
  const std::filesystem::path crawl = temp / "crawl";

 private:
  std::deque<std::string> texts_;
};

TEST_F(Lists, EachFilterFindsWhatAUserWouldTypeForIt) {
  const std::string shop = "http://shop.test/";
  const std::string www = "https://www.shop.test:8443/Gone";
  const std::string books = "http://xn--bcher-kva.test/wiki/%D0%9C%D0%BE%D1%81%D0%BA%D0%B2%D0%B0";
  const std::string down = "http://myshop.test/#/cart";
  const std::string hidden = "http://a.b.shop.test/private";
  const std::string moved = "http://me.github.io/";
  {
    CrawlBuilder builder(crawl);
    for (const Page& page : {page_at(shop, {}), error_at(www, 404), error_at(books, 503),
                             redirect_at(moved, shop), Page{.url = down, .outcome = Outcome::dns_error}})
      builder.add(page);
    builder.add(Skipped{.url = hidden, .reason = SkipReason::robots});
    builder.add(page_at("http://shop.test/sitemap.xml", {}), RecordKind::sitemap);
    builder.commit();
  }
  const Served served(crawl, {crawl / "."});
  const std::vector<std::pair<std::string, Strings>> cases = {
      {"outcome=&host=", {hidden, moved, down, shop, books, www}},
      {"kind=fetched", {moved, down, shop, books, www}},
      {"kind=skipped", {hidden}},
      {"outcome=failed", {down, books, www}},
      {"outcome=DNS_error&outcome=redirect", {moved, down}},
      {"outcome=failed&status=5xx", {books}},
      {"status=404&status=200", {shop, www}},
      {"reason=robots", {hidden}},
      {"reason=robots&kind=fetched", {}},
      {"host=Shop.Test", {shop}},
      {"host=shop.test&host=www.shop.test", {shop, www}},
      {"host=www.shop.test:443", {}},
      {"host=b%C3%BCcher.test", {books}},
      {"domain=shop.test", {hidden, shop, www}},
      {"domain=github.io", {}},
      {"domain=me.github.io", {moved}},
      {"url=+/gone%23top", {www}},
      {"url=B%C3%9Ccher.test/wiki/%D0%BC%D0%BE%D1%81", {books}},
      {"url=kva.test/wiki/%25D0%259C", {books}},
      {"url=shop.test/%23/cart", {down}},
      {"url=%23/", {down}},
      {"url=test/http", {}},
      {"shard=1", {}}};
  for (const auto& [filters, urls] : cases) EXPECT_EQ(listed_urls(served, filters), urls) << filters;

  for (const std::string name : {"outcome", "status", "reason", "kind", "host", "domain", "shard", "limit"}) {
    for (const char* path : {"/api/pages", "/api/pages.csv"}) {
      if (name == "limit" && path == std::string("/api/pages.csv")) continue;
      const std::string answer = served.get(fmt::format("{}?{}=a/b", path, name));
      EXPECT_TRUE(answer.starts_with("HTTP/1.1 400") && contains(answer, "\"error\":\"" + name)) << answer;
    }
  }
}

TEST_F(Lists, EveryVersionOfAChangingShardedCrawlCanBeReadAgain) {
  const std::array shards = {crawl, temp / "other"};
  std::minstd_rand random(11);
  std::map<std::string, int> statuses;  // 0 for a skipped URL.
  const auto change = [&] {
    for (size_t shard = 0; shard < shards.size(); ++shard) {
      CrawlBuilder builder(shards[shard]);
      for (int i = 0; i < 40; ++i) {
        const std::string url = fmt::format("http://h{}.test/{}", shard, random() % 100);
        const int status = statuses[url] = std::array{0, 200, 404}[random() % 3];
        status == 0 ? builder.add(Skipped{.url = url})
                    : builder.add(Page{.url = url, .status = uint16_t(status)});
      }
      builder.commit();
    }
  };
  change();
  const Served served(crawl, {shards[1]});
  std::map<int64_t, std::map<std::string, int>> versions;
  for (int round = 0; round < 5; ++round, change())
    versions[settled(served, "/api/pages").at("as_of").as_int64()] = statuses;

  ASSERT_EQ(versions.size(), 5U);
  for (const auto& [as_of, then] : versions) {
    std::map<std::string, Strings> expected;
    for (const auto& [url, status] : then) {
      expected[status == 0 ? "kind=skipped" : fmt::format("status={}", status)].push_back(url);
      if (contains(url, "h1.test/7")) expected["shard=1&url=/7"].push_back(url);
    }
    for (const auto& [filters, urls] : expected)
      EXPECT_EQ(listed_urls(served, fmt::format("as_of={}&{}", as_of, filters)), urls) << filters;
  }
}

TEST_F(Lists, TheCountsOfARealCrawlAreTheRowsListed) {
  HttpServer site;
  site.on("/robots.txt", {.body = "User-agent: *\nDisallow: /private\nSitemap: " + site.url("/map.xml")});
  site.on(
      "/",
      html(R"(<a href="/a">a</a> <a href="/gone">b</a> <a href="/private">c</a> <a href="/logout">d</a>)"));
  site.on("/a", html("<title>A</title>"));
  ASSERT_EQ(weft({"crawl", site.url("/"), "-o", crawl, "--delay", "0"}).status, 0);
  const Served served(crawl);
  const boost::json::value status = served.json("/api/status");
  const auto rows = [&](const std::string& filters) {
    return settled(served, "/api/pages?" + filters).at("total");
  };
  EXPECT_EQ(rows("kind=fetched"), status.at("pages"));
  EXPECT_EQ(rows("kind=skipped"), status.at("skipped"));
  EXPECT_EQ(rows("outcome=http_error"), 1);
  EXPECT_EQ(rows("reason=robots"), 1);
  const boost::json::value everything = settled(served, "/api/pages");
  EXPECT_EQ(everything.at("outcomes"), status.at("outcomes"));
  EXPECT_EQ(everything.at("reasons"), status.at("skip_reasons"));
}

TEST_F(Lists, ADownloadHasEveryRowAndRunsNoFormula) {
  std::vector<Page> pages;
  pages.reserve(1501);
  for (int n = 0; n < 1500; ++n)
    pages.push_back(page_at(kept(fmt::format("http://a.test/{}", n)), {.title = "=1+1, \"é\"\n"}));
  pages.push_back(error_at("http://a.test/gone", 404));
  add_pages(crawl, pages);
  const Served served(crawl);
  const std::string csv = downloaded(served, "/api/pages.csv?status=200");
  EXPECT_TRUE(csv.starts_with("url,outcome,status,reason,detail,title,")) << csv.substr(0, 300);
  EXPECT_TRUE(contains(csv, "\nhttp://a.test/1499,ok,200,,,\"'=1+1, \"\"é\"\"\uFFFD\","));
  EXPECT_EQ(std::ranges::count(csv, '\n'), 1501);
  EXPECT_EQ(downloaded(served, "/api/pages.csv?status=200", "--http1.0"), csv);

  const std::string head = served.exchange(
      "HEAD /api/pages.csv HTTP/1.1\r\nHost: localhost\r\n\r\nGET /api/pages.csv?status=500 HTTP/1.1\r\n"
      "Host: localhost\r\n\r\nGET /nothing HTTP/1.0\r\nHost: localhost\r\n\r\n");
  EXPECT_TRUE(contains(head, "attachment; filename=\"pages.csv\"")) << head;
  EXPECT_TRUE(contains(head, "\r\n\r\nHTTP/1.1 200") && contains(head, "\r\n0\r\n\r\nHTTP/1.1 404")) << head;
}

TEST_F(Lists, ReportsAreThoseOfTheCommandAndChangeOnlyWhenAsked) {
  std::vector<Page> pages = {error_at("http://a.test/gone", 404)};
  for (int n = 0; n < 1200; ++n) {
    Page& page = pages.emplace_back(
        page_at(kept(fmt::format("http://a.test/{}", n)), {.links = {{pages[0].url, "@go"}}}));
    page.content_type = "text/html";
    page.bytes = 100;
  }
  add_pages(crawl, pages);
  const Served served(crawl);
  EXPECT_EQ(downloaded(served, "/api/report.csv?name=broken"),
            weft({"report", crawl, "broken", "--format", "csv"}).out);
  const boost::json::value broken = settled(served, "/api/reports").at_pointer("/reports/0");
  EXPECT_EQ(broken.at("total"), 1);
  EXPECT_EQ(broken.at_pointer("/entries/0/pages"), 1200);
  EXPECT_EQ(served.json("/api/report/places?name=broken&entry=0&offset=1190").as_array().size(), 10U);
  EXPECT_TRUE(served.get("/api/report.csv?name=%0d%0aX").starts_with("HTTP/1.1 400"));

  add_pages(crawl, {page_at("http://a.test/gone", {})});
  EXPECT_EQ(served.json("/api/reports").at("pending_records"), 1);
  EXPECT_EQ(served.json("/api/report?name=broken").at("total"), 1);
  EXPECT_EQ(settled(served, "/api/reports?update=1").at_pointer("/reports/0/total"), 0);
}

TEST_F(Lists, DetailsHaveTheMarkdownOfTheExportAndEachOtherLinkOnce) {
  HttpServer site;
  for (int n = 0; n < 8; ++n) {
    site.on(fmt::format("/{}", n),
            html(fmt::format(R"(<title>Part {0}</title><meta name="author" content="Ada Quill">
      <link rel="stylesheet" href="/s.css"><nav><a href="#top">Top</a><a href="/{1}"></a><a href="/{1}#x">Next</a></nav>
      <article><h1>Part {0}</h1><p>The <b>otter</b> number {0} swims up the river, and sleeps on the bank at noon.</p>
      <p>Every part of this long story ends with the very same words, which the site adds to it.</p></article>)",
                             n, (n + 1) % 8)));
  }
  ASSERT_EQ(weft({"crawl", site.url("/0"), "-o", crawl, "--delay", "0"}).status, 0);
  const Served served(crawl);
  settled(served, "/api/pages");
  const boost::json::value view = served.json("/api/page?url=" + site.url("/3"));
  const Row exported_row = row_for(exported(crawl, "documents"), site.url("/3"));
  EXPECT_TRUE(contains(field(exported_row, "markdown"), "**otter**"));
  EXPECT_EQ(view.at_pointer("/page/markdown"), exported_row.at("markdown"));
  EXPECT_EQ(view.at_pointer("/page/author"), "Ada Quill");
  EXPECT_EQ(view.at("links_out"),
            boost::json::parse(fmt::format(
                R"({{"total":2,"first":[{{"url":"{}","text":"Next"}},{{"url":"{}","text":"stylesheet"}}]}})",
                site.url("/4"), site.url("/s.css"))));
}

}  // namespace
}  // namespace weft::test
