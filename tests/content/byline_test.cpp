#include "content/byline.hpp"

#include "content/byline/dates.hpp"
#include "tests/content/read_page.hpp"

namespace weft::test {
namespace {

Byline byline_in(const Page& page) {
  content::Layout layout;
  layout.read(page);
  return byline_of(layout);
}

std::string byline(std::string html, std::string url = "http://a.test/x") {
  const Byline found = byline_in(ReadPage(std::move(html), {.url = std::move(url)}).page);
  return found.author + "|" + found.published;
}

TEST(Dates, AreReadAsPagesWriteThem) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"2020-03-04T05:06:07.8+0100", "2020-03-04T05:06:07.8+01:00"},
      {"2020-03-04 05:06 UTC", "2020-03-04T05:06:00Z"},
      {"2020-03-04T05:06:07", "2020-03-04"},
      {"Wed, 04 Mar 2020 05:06:07 GMT", "2020-03-04T05:06:07Z"},
      {"on March 4th, 2020 by", "2020-03-04"},
      {"am 4.\u00A0MÄRZ 2020", "2020-03-04"},
      {"4 de marzo de 2020", "2020-03-04"},
      {"4 марта 2020 г.", "2020-03-04"},
      {"2020年3月4日", "2020-03-04"},
      {"04.03.20", "2020-03-04"},
      {"4/3/2020", "2020-03-04"},
      {"3/14/2020", "2020-03-14"},
      {"20200304", "2020-03-04"},
      {"30.02.2020", ""},
      {"version 3.11.20", ""},
      {"0001-01-01T00:00:00Z", ""},
      {"1970-01-01", ""},
      {"March 2020", ""}};
  for (const auto& [text, date] : cases) EXPECT_EQ(content::find_date(text, {}), date) << text;
  EXPECT_EQ(content::find_date("3/4/2020", {.month_first = true}), "2020-03-04");
}

TEST(Byline, ComesFromJsonLdThroughItsReferences) {
  EXPECT_EQ(byline(R"(<script type=application/ld+json>{"@graph": [
      {"@type": "Comment", "author": "A Reader", "datePublished": "2021-01-01"},
      {"@type": "NewsArticle", "author": [{"@id": "#1"}, {"name": "Second Writer"}], "datePublished": "2020-03-04T05:06:07Z"},
      {"@type": "Person", "@id": "#1", "name": "First Writer"},]}</script>)"),
            "First Writer; Second Writer|2020-03-04T05:06:07Z");
}

TEST(Byline, ComesFromMetaElementsAndTheUrl) {
  EXPECT_EQ(byline("<meta name=Author content='By First Writer'><meta property=article:published_time "
                   "content=2020-03-04>"),
            "First Writer|2020-03-04");
  EXPECT_EQ(byline("<meta property=article:author content=https://b.test/me>", "http://a.test/2020/03/04/x"),
            "|2020-03-04");
}

TEST(Byline, ComesFromBesideTheHeadlineAndNotFromComments) {
  const std::string comments =
      "<div class=comments><b class=author>A Reader</b> <time datetime=2021-01-01>then</time></div>";
  EXPECT_EQ(byline("<h1>Title</h1><p>By First Writer | 4 March 2020<p>Text." + comments),
            "First Writer|2020-03-04");
  EXPECT_EQ(byline("<h1>Title</h1><a rel=author href=/w>writer</a> <time datetime=2020-03-04>today</time>" +
                   comments),
            "writer|2020-03-04");
}

TEST(Byline, IsEmptyWhenThePageDoesNotSay) {
  EXPECT_EQ(byline("<h1>Title</h1><p>Sorted by size.<p>The mill burned on 4 March 1920.<script "
                   "type=application/ld+json>{\"author\"</script>"),
            "|");
}

TEST(Byline, ADateAfterTheFetchIsNotThatOfPublication) {
  ReadPage page("<h1>Concert</h1><time>4 March 2030</time>");
  page.page.fetched_at = std::chrono::sys_days(std::chrono::year(2025) / 1 / 1);
  EXPECT_EQ(byline_in(page.page).published, "");
}

}  // namespace
}  // namespace weft::test
