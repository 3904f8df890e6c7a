// The summary of all reports: as values, on a terminal and as a web page.

#include <fmt/core.h>

#include <random>

#include "core/ascii.hpp"
#include "core/text.hpp"
#include "reports/audit.hpp"
#include "reports/summary/terminal_text.hpp"
#include "tests/support/built_crawl.hpp"
#include "tests/support/crawl_fixture.hpp"

namespace weft::test {
namespace {

class Summary : public BuiltCrawl {
 protected:
  // Each of 300 pages links to five missing ones, whose URLs are long.
  std::string build_wiki() {
    Strings missing;
    for (int number = 0; number < 5; ++number) {
      missing.push_back(fmt::format("/wiki/{}{}", number, repeated("%E4%B8%AD", 20 * number)));
      page(missing.back(), {}, 404);
    }
    for (int number = 100; number < 400; ++number)
      page(fmt::format("/{}/{}", number, repeated("long-", 30)), links(missing));
    return build();
  }

  static size_t widest_line(std::string_view text) {
    size_t widest = 0;
    while (!text.empty()) widest = std::max(widest, reports::columns_of(ascii::take_field(text, '\n')));
    return widest;
  }
};

TEST_F(Summary, FiveBrokenUrlsAreFiveEntriesThatFitATerminal) {
  const std::string crawl = build_wiki();
  const Finished table = weft({"report", crawl, "broken"});
  EXPECT_TRUE(mentions(table.err, "5 findings"));
  EXPECT_TRUE(mentions(table.out, "and 297 more pages"));
  EXPECT_LE(std::ranges::count(table.out, '\n'), 30);
  EXPECT_LE(widest_line(table.out), 80);
  EXPECT_EQ(rows({"report", crawl, "broken"}, {"page"}).size(), 1500);

  const Finished summary = weft({"report", crawl});
  EXPECT_EQ(summary.status, 0);
  EXPECT_LE(widest_line(summary.out), 80);
  EXPECT_LT(summary.out.find("ERROR  Broken links: 5 URLs"),
            summary.out.find("ADVICE  Missing or repeated titles: 300 pages"));
  EXPECT_TRUE(mentions(summary.out, "without scope.check_links"));
  EXPECT_EQ(weft({"report", crawl, "--fail"}).status, 1);
  const Finished filtered = weft({"report", crawl, "--fail", "--ignore", "/wiki/"});
  EXPECT_EQ(filtered.status, 0) << "advice fails nothing";
  EXPECT_TRUE(mentions(filtered.out, "left out: /wiki/"));
}

TEST_F(Summary, AnyStretchOfEntriesPlacesAndRowsCanBeRead) {
  std::mt19937 random(1);
  std::map<std::string, std::set<std::string>> referrers;
  for (int number = 0; number < 20; ++number) page(fmt::format("/gone/{}", number), {}, 404).parent = {};
  for (int number = 0; number < 100; ++number) {
    const Strings targets = {fmt::format("/gone/{}", random() % 20), fmt::format("/gone/{}", random() % 5)};
    const Page& made = page(fmt::format("/{}", number), links(targets));
    for (const Link& link : made.content.links) referrers[std::string(link.url)].emplace(made.url);
  }
  const std::vector<CrawlReader> shards = open_shards({build()});
  const reports::Audit audit{reports::Source(shards)};
  const reports::Section& broken = *audit.section("broken");
  ASSERT_EQ(broken.entries, 20);
  uint64_t pages_before = UINT64_MAX;
  for (uint64_t index = 0; index < broken.entries; ++index) {
    const reports::Entry entry = audit.entries(broken, {index, 1}, 2).at(0);
    EXPECT_LE(entry.pages, std::exchange(pages_before, entry.pages));
    Strings pages;
    for (const auto& place : entry.places) pages.push_back(place.page);
    for (const auto& place : audit.places(broken, index, {2})) pages.push_back(place.page);
    EXPECT_EQ(pages, Strings(referrers[entry.target].begin(), referrers[entry.target].end()));
  }
  uint64_t last_rows = 0;
  audit.rows(broken, {broken.rows - 3, 10}, [&](Cells) { ++last_rows; });
  EXPECT_EQ(last_rows, 3);
}

TEST_F(Summary, CrawledTextStaysTextOnATerminalAndInTheWebPage) {
  const std::string_view hostile = "\x1b[2J<script>alert(1)</script>\"";
  for (const char* path : {"/a", "/b"}) {
    page(path, {.title = hostile,
                .links = {{url("/%E2%80%AE'x"), hostile}},
                .link_details = {.sought = true,
                                 .malformed = {{"javascript:alert(1)", "bad", "a"},
                                               {"http://a.test/\"onclick=\"x", "bad", "a"}}}});
  }
  page("/%E2%80%AE'x", {}, 404);
  const Finished result = weft({"report", build(), "--html", dir / "audit.html"});
  const std::string html = read_file(dir / "audit.html");
  for (const char* unsafe : {"\x1b", "\xE2\x80\xAE"}) EXPECT_FALSE(mentions(result.out + html, unsafe));
  for (const char* markup : {"<script", "href=\"javascript", "\"onclick", " src=", "<link"})
    EXPECT_FALSE(mentions(html, markup));
  EXPECT_TRUE(mentions(html, "&lt;script&gt;alert(1)"));
  EXPECT_TRUE(mentions(html, "<a href=\"http://a.test/b\">"));
}

TEST_F(Summary, AWrongCallIsRefusedBeforeAnyWork) {
  page("/");
  const std::string crawl = build();
  EXPECT_TRUE(refuses({"report", crawl, "brokn"}, "REPORT is one of"));
  EXPECT_TRUE(refuses({"report", crawl, "--format", "csv"}, "needs the name of a report"));
  EXPECT_TRUE(refuses({"audit", dir.path(), "--ignore", "("}, "--ignore '(' is not a valid pattern"));
  EXPECT_TRUE(refuses({"audit", dir.path(), "--html", dir / "missing/a.html"}, "can't write --html"));
}

TEST(TerminalText, AnyTextIsWrappedWithoutLossAndShortenedToFit) {
  std::mt19937 random(1);
  const Strings pieces = {"a", "word", " ", "中", "é", "e\u0301", "😀"};
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (auto count = random() % 40; count > 0; --count) text += pieces[random() % pieces.size()];
    const size_t columns = 2 + random() % 30;
    const std::string cut = reports::shortened(text, columns);
    EXPECT_LE(reports::columns_of(cut), columns) << text;
    EXPECT_EQ(to_valid_utf8(cut), cut);
    std::string joined;
    for (const std::string_view line : reports::wrapped(text, columns)) {
      EXPECT_LE(reports::columns_of(line), columns) << text;
      joined += line;
    }
    std::erase(joined, ' ');
    std::erase(text, ' ');
    EXPECT_EQ(joined, text);
  }
}

}  // namespace
}  // namespace weft::test
