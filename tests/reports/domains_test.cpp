#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <random>

#include "reports/domains/formats.hpp"
#include "tests/support/test_pages.hpp"

namespace weft::reports {
namespace {

Record below_seed(Page page) {
  page.parent = "http://a.test/";
  return {.page = std::move(page)};
}

Record linking(std::string_view url, std::vector<Link> links) {
  return below_seed(test::page_at(url, {.links = std::move(links)}));
}

Record skipped(std::string_view url, SkipReason reason) {
  return {.kind = RecordKind::skipped, .skipped = {url, "http://a.test/", reason}};
}

std::vector<Record> small_web() {
  return {{.page = test::redirect_at("http://a.test/", "http://www.a.test/")},
          linking("http://www.a.test/", {{"http://c.test/1"},
                                         {"https://c.test:8443/2"},
                                         {"http://www.b.test/"},
                                         {"http://down.test/"},
                                         {"http://a.test/self"},
                                         {"http://cdn.test/", "", "stylesheet", LinkTag::link}}),
          linking("http://c.test/",
                  {{"http://a.test/"}, {"http://b.test/"}, {"http://x.c.test/"}, {"http://shy.test/"}}),
          below_seed(test::redirect_at("http://www.b.test/", "http://x.c.test/")),
          below_seed(test::redirect_at("http://down.test/", "https://down.test/")),
          below_seed({.url = "https://down.test/", .outcome = Outcome::tls_error}),
          skipped("http://x.c.test/", SkipReason::depth),
          skipped("http://shy.test/", SkipReason::robots)};
}

DomainGraph graph_of(const std::vector<Record>& records, WalkGroup group = WalkGroup::host) {
  DomainGraph graph(group);
  for (const Record& record : records) graph.add(record);
  return graph;
}

TEST(Domains, EachSitsAtItsShortestDepthWhateverTheOrderOfRecords) {
  std::vector<Record> records = small_web();
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::shuffle(records.begin(), records.end(), std::mt19937(seed));
    const DomainGraph graph = graph_of(records);
    EXPECT_EQ(format_tree(DomainTree(graph), DomainFormat::tree), R"(a.test
├── b.test
│   └── x.c.test
├── c.test
│   └── shy.test  [skipped: robots]
└── down.test  [unreachable: tls_error]
)");
    EXPECT_EQ(describe_totals(DomainTree(graph)), "6 domains: 3 reached, 1 unreachable, 1 skipped, 1 listed");
  }
}

TEST(Domains, TheGraphCountsLinksBetweenRegistrableDomains) {
  const DomainGraph graph = graph_of(small_web(), WalkGroup::site);
  EXPECT_EQ(format_graph(DomainTree(graph, 1), DomainFormat::tree),
            "a.test -> b.test  1\na.test -> c.test  2\na.test -> down.test  1\n"
            "b.test -> c.test  1\nc.test -> a.test  1\nc.test -> b.test  1\n");
  const auto json = boost::json::parse(format_graph(DomainTree(graph, 1), DomainFormat::json));
  EXPECT_EQ(json.at("domains").as_array().size(), 4U);
  EXPECT_EQ(json.at("links").at(1), boost::json::parse(R"({"from":"a.test","to":"c.test","weight":2})"));
}

TEST(Domains, JsonNestsAndOddNamesStayNames) {
  std::vector<Record> records = small_web();
  records.push_back(linking("http://b.test/", {{"http://q\"{.test/"}}));
  const DomainGraph graph = graph_of(records);
  const auto json = boost::json::parse(format_tree(DomainTree(graph), DomainFormat::json));
  EXPECT_EQ(
      json.at_pointer("/children/0/children/0"),
      boost::json::parse(
          R"({"domain":"q\"{.test","depth":2,"status":"listed","reason":null,"pages":0,"children":[]})"));
  EXPECT_EQ(json.at_pointer("/children/2/status"), "unreachable");
  const std::string dot = format_tree(DomainTree(graph), DomainFormat::dot);
  EXPECT_NE(dot.find(R"("b.test" -> "q\"{.test";)"), std::string::npos) << dot;
}

Record sitemap(Page file, Purpose purpose, std::string_view parent) {
  file.purpose = purpose;
  file.parent = parent;
  return {.kind = RecordKind::sitemap, .page = std::move(file)};
}

std::string drawing_of(const std::vector<Record>& records) {
  const DomainGraph graph = graph_of(records);
  return format_tree(DomainTree(graph), DomainFormat::tree);
}

TEST(Domains, ASitemapIndexLeadsToItsSitemapsAndTheyToTheirPages) {
  const std::string_view index = "http://a.test/index.xml";
  const Page listing = test::page_at("http://cdn.test/1.xml", {.links = {{"http://b.test/page"}}});
  EXPECT_EQ(drawing_of({sitemap(test::page_at(index, {}), Purpose::page, ""),
                        sitemap(listing, Purpose::sitemap, index),
                        sitemap(test::error_at("http://old.test/2.xml", 404), Purpose::sitemap, index),
                        linking("http://b.test/page", {{"http://c.test/"}})}),
            R"(a.test
├── cdn.test
│   └── b.test
│       └── c.test
└── old.test  [unreachable: HTTP 404]
)");
}

TEST(Domains, ItsOwnSitemapDoesNotDecideADomainsStatus) {
  const Record seed{.kind = RecordKind::skipped, .skipped = {"http://a.test/", "", SkipReason::robots}};
  const Page missing = test::error_at("http://a.test/map.xml", 404);
  EXPECT_EQ(drawing_of({seed, sitemap(missing, Purpose::sitemap, "http://a.test/robots.txt")}),
            "a.test  [skipped: robots]\n");
}

TEST(Domains, AShardWithoutTheSeedIsDrawnFromItsNearestPages) {
  std::vector<Record> records = {linking("http://z.test/", {{"http://b.test/"}}),
                                 linking("http://b.test/", {{"http://z.test/"}}),
                                 linking("http://m.test/", {})};
  records[0].page.depth = 1;
  records[1].page.depth = records[2].page.depth = 2;
  EXPECT_EQ(drawing_of(records), "m.test\nz.test\n└── b.test\n");
}

TEST(Domains, ALongChainNeedsNoDeepStack) {
  DomainGraph graph(WalkGroup::host);
  const auto url = [](int n) { return "http://d" + std::to_string(n) + ".test/"; };
  constexpr int length = 60'000;
  graph.add({.page = test::redirect_at(url(0), url(1))});
  for (int n = 1; n < length; ++n) graph.add(below_seed(test::redirect_at(url(n), url(n + 1))));
  const std::string json = format_tree(DomainTree(graph), DomainFormat::json);
  EXPECT_EQ(std::count(json.begin(), json.end(), ']'), length + 1);
}

}  // namespace
}  // namespace weft::reports
