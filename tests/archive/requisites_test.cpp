// Which requisites a crawl asks for, how and when.

#include <fmt/core.h>

#include "tests/render/render_fixture.hpp"

namespace weft::test {
namespace {

class Requisites : public CrawlFixture {
 protected:
  // The Accept and Referer of each request for a target, with "-" for none.
  Strings asked(std::string_view target) const {
    Strings found;
    for (const LoggedRequest& request : requests_for(server.log(), target)) {
      const std::string accept = request.header("Accept").value_or("-");
      found.push_back(accept.substr(0, accept.find(',')) + ' ' + request.header("Referer").value_or("-"));
    }
    return found;
  }
};

TEST_F(Requisites, AreAskedForAsABrowserAsksAcrossRedirectsAndRecrawls) {
  server.on("a.test/?id=7",
            html(fmt::format("<link rel=stylesheet href=/look><script src=/code></script><a href=/next></a>"
                             "<img src={}><video src=/film></video><iframe src=/frame></iframe>",
                             b("/hop"))));
  server.on("/look", Reply{.body = "p { background: url(wall) }", .content_type = "text/css"});
  server.on("/hop", redirect("/picture"));
  serve_anything();
  crawl({a("/?id=7"), "--warc"});
  ASSERT_EQ(weft({"recrawl", output()}).status, 0);
  EXPECT_EQ(asked("/next"), Strings(2, "text/html -"));
  EXPECT_EQ(asked("/frame"), Strings(2, "text/html " + a("/?id=7")));
  EXPECT_EQ(asked("/look"), Strings(2, "text/css " + a("/?id=7")));
  EXPECT_EQ(asked("/code"), Strings(2, "*/* " + a("/?id=7")));
  EXPECT_EQ(asked("/film"), Strings(2, "*/* " + a("/?id=7")));
  EXPECT_EQ(asked("/wall"), Strings(2, "image/png " + a("/look")));
  EXPECT_EQ(asked("/picture"), Strings(2, "image/png " + a()));
  for (const LoggedRequest& request : requests_for(server.log(), "/next"))
    EXPECT_EQ(request.header("Accept-Encoding"), "gzip, br");
}

TEST_F(Requisites, AFrameComesWithItsOwnButLeadsNoFurther) {
  server.on("a.test/", html(fmt::format("<iframe src={}></iframe><iframe src=/embed></iframe>", b("/f1"))));
  server.on("/embed", redirect(b("/player")));
  server.on("/player", html("<script type=module src=/play.js></script><a href=/no></a>"));
  server.on("/play.js", javascript("export * from './codec.js'; new URL('skin.png', import.meta.url)"));
  for (int n = 1; n < 9; ++n)
    server.on(fmt::format("/f{}", n), html(fmt::format("<iframe src=/f{}></iframe>", n + 1)));
  crawl({a()}, {"scope.requisites=true"});
  EXPECT_EQ(pages(),
            (Strings{"a.test/", "a.test/embed", "b.test/codec.js", "b.test/f1", "b.test/f2", "b.test/f3",
                     "b.test/f4", "b.test/f5", "b.test/play.js", "b.test/player", "b.test/skin.png"}));
}

TEST_F(Requisites, ALinkThatWasSkippedIsStillFetchedForAPageThatShowsIt) {
  server.on("/", page_linking({"/docs/1", "/other.png"}));
  server.on(
      "/docs/1",
      html("<a href=/docs/deep.png></a><link rel=stylesheet href=/look><iframe src=/docs/frame></iframe>"));
  server.on("/look", Reply{.body = "p { background: url(other.png), url(docs/deep.png) }",
                           .content_type = "text/css"});
  crawl({a(), "--warc", "--depth", "1", "--include", "/docs/"});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/docs/1", "a.test/docs/deep.png", "a.test/docs/frame",
                              "a.test/look", "a.test/other.png"}));
  EXPECT_EQ(skipped(), Strings());
}

TEST_F(Requisites, GoBeforeThePagesThatWait) {
  server.on("/", page_linking(numbered_paths(200)));
  server.on("/1", html("<img src=/first.png>"));
  serve_anything();
  crawl({a(), "--warc", "--max-pages", "150", "--delay", "20ms"}, {"scope.cut_traps=false"});
  EXPECT_EQ(server.hits("/first.png"), 1);
}

TEST_F(Requisites, AnAuditStopsShortOfImportsAndOfWhatOtherSitesFramesLoad) {
  server.on("a.test/",
            html(fmt::format("<script src=/app.js></script><iframe src={}></iframe>", b("/widget"))));
  server.on("/app.js", javascript("if (!globalThis.window) import('./node.js')"));
  server.on("/widget", html("<img src=/theirs.png>"));
  crawl({a()}, {"scope.requisites=true", "scope.check_links=true"});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/app.js", "b.test/widget"}));
}

}  // namespace
}  // namespace weft::test
