// The reports on what a page says of itself, run on records that are built directly.

#include "reports/links/language_tag.hpp"
#include "tests/support/built_crawl.hpp"

namespace weft::test {
namespace {

class PageFaults : public BuiltCrawl {
 protected:
  // Each pair is an hreflang and a path.
  Content translations(const std::vector<std::pair<const char*, const char*>>& versions) {
    Content content{.link_details = {.sought = true}};
    for (const auto& [language, path] : versions) {
      content.link_details.languages.push_back({static_cast<uint32_t>(content.links.size()), language});
      content.links.push_back({url(path), "", "alternate", LinkTag::link, LinkCue::translation});
    }
    return content;
  }
};

TEST_F(PageFaults, OnlyIndexableCanonicalPagesCountForTitlesHeadingsAndCopies) {
  page("/a", {.title = "Same", .canonical = url("/a"), .headings = {{1, "A"}}}).content_hash = Hash128{1, 1};
  page("/a?replytocom=1", {.title = "Same", .canonical = url("/a")}).content_hash = Hash128{1, 1};
  page("/edit", {.title = "Same", .noindex = true});
  page("/alias", {.links = {{.url = url("/a"), .tag = LinkTag::meta}}});
  page("/staged", {.canonical = "https://live.test/staged", .headings = {{2, "B"}}});
  const std::string crawl = build();
  EXPECT_EQ(rows({"report", crawl, "titles"}, {"problem", "url"}), Strings{"missing /staged"});
  EXPECT_EQ(rows({"report", crawl, "descriptions"}, {"url"}), (Strings{"/a", "/staged"}));
  EXPECT_EQ(rows({"report", crawl, "h1"}, {"url"}), Strings{"/staged"});
  EXPECT_EQ(rows({"report", crawl, "duplicates"}, {"url"}), Strings{});
}

TEST_F(PageFaults, ACanonicalMustBeAPageThatCanBeListed) {
  page("/", {.title = "Home"});
  page("/good");
  page("/404", {}, 404);
  page("/hidden", {.noindex = true});
  redirect("/moved", "/good");
  for (const char* target : {"/good", "/404", "/hidden", "/moved", "/to/good", "/unfetched"})
    page(std::string("/to") + target, {.title = "Other", .canonical = url(target)});
  page("/home", {.title = "Home", .canonical = url("/")}).depth = 1;
  page("/to/", {.title = "Other", .canonical = url("/")}).depth = 1;
  page("/two", {.canonical = url("/two"), .links = {{url("/good"), "", "canonical", LinkTag::link}}});
  EXPECT_EQ(rows({"report", build(), "canonicals"}, {"problem", "page", "url"}),
            (Strings{"broken /to/404 /404", "noindex /to/hidden /hidden", "redirects /to/moved /moved",
                     "not_canonical /to/to/good /to/good", "home_page /to/ /", "conflicting /two /good"}));
}

TEST_F(PageFaults, ATranslationMustLinkBackAndHaveAValidCode) {
  page("/en", translations({{"en", "/en"},
                            {"de", "/de"},
                            {"fr", "/fr"},
                            {"DE", "/de2"},
                            {"en-UK", "/uk"},
                            {"es", "/404"},
                            {"x-default", "/choose"},
                            {"it", "http://b.test/"}}));
  page("/de", translations({{"en", "/en"}}));
  page("/de?copy", translations({{"en", "/en"}, {"de_DE", "/de"}})).content.canonical = url("/de");
  page("/fr", translations({{"fr", "/fr"}}));
  page("/404", {}, 404);
  redirect("/choose", "/en");
  page("http://b.test/").purpose = Purpose::link_check;
  EXPECT_EQ(rows({"report", build(), "hreflang"}, {"problem", "url", "hreflang"}),
            (Strings{"no_return_link /fr fr", "conflicting /de2 DE", "invalid_code /uk en-UK",
                     "broken /404 es", "invalid_code /de de_DE"}));
}

TEST_F(PageFaults, ARouteIsNoMissingFragmentAndItsPageHasIdsOfItsOwn) {
  page("/", {.links = {{url("/#/guide")}}, .link_details = {.sought = true, .fragments = {{0, "/guide"}}}});
  page("/#/guide",
       {.links = {{url("/")}, {url("/")}},
        .link_details = {.sought = true, .ids = {"here"}, .fragments = {{0, "here"}, {1, "gone"}}}});
  EXPECT_EQ(rows({"report", build(), "broken"}, {"url"}), Strings{"/#/guide#gone"});
}

TEST(Hreflang, IsALanguageWithAnOptionalScriptAndRegion) {
  for (const char* good : {"de", "EN-gb", "zh-Hant-TW", "es-419", "fil", "nds", "de-CH-1996", "x-default"})
    EXPECT_TRUE(reports::is_valid_hreflang(good)) << good;
  for (const char* bad : {"", "en_US", "en-UK", "jp", "eng", "english", "en-", "us-en", "en,de"})
    EXPECT_FALSE(reports::is_valid_hreflang(bad)) << bad;
}

TEST_F(PageFaults, MixedContentIsWhatASecurePageLoadsOverHttp) {
  const Content content{
      .links = {{"http://b.test/page"}, {.url = "http://b.test/frame", .tag = LinkTag::iframe}},
      .images = {{"http://b.test/i.png"}, {.url = "http://b.test/og.png", .from_meta = true}},
      .requisites = {{"http://b.test/i.png"},
                     {"http://b.test/og.png"},
                     {"http://b.test/s.js"},
                     {"https://b.test/t.js"},
                     {"http://localhost/dev.js"}},
      .media = {{"http://b.test/v.mp4"}}};
  page("https://a.test/", content);
  page("/plain", content);
  page("https://a.test/upgraded", content).content.meta = {
      {"Content-Security-Policy", "upgrade-insecure-requests"}};
  EXPECT_EQ(rows({"report", build(), "mixed-content"}, {"url", "tag"}),
            (Strings{"http://b.test/frame iframe", "http://b.test/i.png img", "http://b.test/s.js requisite",
                     "http://b.test/v.mp4 video"}));
}

TEST_F(PageFaults, SlowAndOversizedPagesComeWorstFirst) {
  page("/quick").elapsed_ms = 1000;
  page("/slow").elapsed_ms = 1001;
  page("/slower").elapsed_ms = 5000;
  page("/large").bytes = 1'000'001;
  Page& cut = page("/cut");
  cut.bytes = 10 << 20;
  cut.outcome = Outcome::too_large;
  Page& download = page("/download");
  download.content_type = "application/zip";
  download.elapsed_ms = 9000;
  const std::string crawl = build();
  EXPECT_EQ(rows({"report", crawl, "slow"}, {"url"}), (Strings{"/slower", "/slow"}));
  EXPECT_EQ(rows({"report", crawl, "oversized"}, {"url"}), (Strings{"/cut", "/large"}));
}

}  // namespace
}  // namespace weft::test
