#include <random>

#include "tests/support/built_crawl.hpp"

namespace weft::test {
namespace {

using Report = BuiltCrawl;

TEST_F(Report, BrokenLinksNameEveryReferrer) {
  page("/", {.links = {{url("/404"), "one"},
                       {url("/404"), "one"},
                       {url("/moved"), "two"},
                       {url("/queued")},
                       {url("/big")}}});
  page("/b", {.links = {{url("/%3404"), "three"}, {url("http://b.test/"), "four"}},
              .images = {{url("/404"), "five"}},
              .requisites = {{url("/404")}}});
  sitemap("/map", {"/404"});
  redirect("/moved", "/404");
  page("/big").outcome = Outcome::too_large;
  page("/seed", {}, 500).parent = {};
  const std::string first = build("0");
  page("/404", {}, 404);
  Page& checked = page("http://b.test/", {}, 0);
  checked.outcome = Outcome::dns_error;
  checked.purpose = Purpose::link_check;
  EXPECT_EQ(
      rows({"report", first, build("1"), "broken"}, {"url", "outcome", "page", "tag", "text", "redirect_to"}),
      (Strings{"/%3404 http_error /b a three null", "/404 http_error / a one null",
               "/404 http_error /b img five null", "/404 http_error /map sitemap null null",
               "/moved http_error / a two /404", "/seed http_error null seed null null",
               "http://b.test/ dns_error /b a four null"}));
}

TEST_F(Report, RedirectsAreFollowedToTheirEnd) {
  redirect("/1", "/2");
  redirect("/2", "/3");
  page("/3", links({"/x"}));
  redirect("/out", "http://b.test/");
  redirect("/x", "/y");
  redirect("/y", "/x");
  const std::string crawl = build();
  EXPECT_EQ(rows({"report", crawl, "redirects"}, {"url", "hops", "final_url", "outcome"}),
            (Strings{"/1 2 /3 ok", "/2 1 /3 ok", "/out 1 http://b.test/ null", "/x 2 /x redirect_loop",
                     "/y 2 /y redirect_loop"}));
  EXPECT_EQ(rows({"report", crawl, "redirects"}, {"chain"}).at(0),
            R"(["http://a.test/1","http://a.test/2","http://a.test/3"])");
  EXPECT_EQ(rows({"report", crawl, "broken"}, {"url", "outcome"}), Strings{"/x redirect_loop"});
}

TEST_F(Report, DuplicatesAreGrouped) {
  for (const char* path : {"/b", "/a"}) page(path, {.text = "same"}).content_hash = Hash128{1, 1};
  for (const char* path : {"/x", "/y"}) page(path, {}, 404).content_hash = Hash128{2, 2};
  page("/c", {.text = "other"});
  const std::string crawl = build();
  EXPECT_EQ(rows({"report", crawl, "duplicates"}, {"group", "pages", "url"}), (Strings{"1 2 /a", "1 2 /b"}));
  EXPECT_EQ(rows({"report", crawl, "near-duplicates"}, {"url"}), Strings{});
}

TEST_F(Report, NearDuplicatesAreFoundAmongPagesThatShareAMenu) {
  std::mt19937 random(1);
  const auto prose = [&](int words, bool spaced) {
    std::string text;
    while (words-- > 0) {
      const char unspaced[] = {'\xE5', static_cast<char>(0x80 + random() % 64),
                               static_cast<char>(0x80 + random() % 64), 0};
      text += spaced ? std::to_string(random() % 5000) + " " : unspaced;
    }
    return text;
  };
  const std::string menu = prose(150, true);
  Strings expected;
  for (int i = 100; i < 400; ++i) {
    const std::string path = "/" + std::to_string(i);
    const std::string text = menu + prose(150, i % 20 != 0);
    page(path, {.text = keep(text)});
    if (i % 10 != 0) continue;
    page(path + "b", {.text = keep(text + prose(8, true))});
    expected.insert(expected.end(), {path + " 2", path + "b 2"});
  }
  EXPECT_EQ(rows({"report", build(), "near-duplicates"}, {"url", "pages"}), expected);
}

TEST_F(Report, TitlesAndDescriptionsAreMissingOrRepeated) {
  page("/a", {.title = "Same", .description = "A"});
  page("/b", {.title = "Same"});
  page("/c", {.title = "Own", .description = "C"});
  page("/d", {.description = "D"});
  page("/404", {.title = "Own"}, 404);
  page("/pdf").content_type = "application/pdf";
  page("http://b.test/").purpose = Purpose::link_check;
  const std::string crawl = build();
  EXPECT_EQ(rows({"report", crawl, "titles"}, {"problem", "url", "title"}),
            (Strings{"missing /d null", "repeated /a Same", "repeated /b Same"}));
  EXPECT_EQ(rows({"report", crawl, "descriptions"}, {"problem", "url"}), Strings{"missing /b"});
}

TEST_F(Report, AnEmptyAltIsNotAMissingOne) {
  page("/", {.images = {{url("/none")}, {url("/empty"), ""}, {.url = url("/og"), .from_meta = true}}});
  EXPECT_EQ(rows({"report", build(), "alt"}, {"page", "url"}), Strings{"/ /none"});
}

TEST_F(Report, OrphansAreListedButLinkedByNoOtherPage) {
  page("/", links({"/linked", "/old"}));
  EXPECT_TRUE(refuses({"report", build(), "orphans"}, "no sitemap"));
  sitemap("/map", {"/", "/linked", "/new", "/self", "/unfetched"});
  redirect("/old", "/new");
  page("/self", links({"/self"}));
  page("/print", {.links = {{url("/self"), "", "canonical", LinkTag::link}}});
  EXPECT_EQ(rows({"report", build(), "orphans"}, {"url", "sitemap"}),
            (Strings{"/self /map", "/unfetched /map"}));
}

TEST_F(Report, TheTableIsAlignedAndSafeAndFailSetsTheStatus) {
  for (const char* path : {"/a", "/long"}) page(path, {.title = "\x1b[2J"});
  const std::string crawl = build();
  const Finished found = weft({"report", crawl, "titles", "--fail"});
  EXPECT_EQ(found.out,
            "problem   pages  url                 title\n"
            "repeated  2      http://a.test/a     \uFFFD[2J\n"
            "repeated  2      http://a.test/long  \uFFFD[2J\n");
  EXPECT_EQ(found.status, 1);
  EXPECT_TRUE(refuses({"report", crawl, "broken", "--fail"}, "No findings", 0));
}

}  // namespace
}  // namespace weft::test
