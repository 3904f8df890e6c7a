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

TEST_F(Requisites, AnotherSitesFrameCannotUseTheLogin) {
  write_file(directory / "cookies.txt", "a.test\tFALSE\t/\tFALSE\t0\tsession\tsecret\n");
  server.on("a.test/", html(fmt::format("<iframe src={}></iframe><a href=/1></a>", b("/ad"))));
  server.on("/ad", html(fmt::format("<iframe src={}></iframe><img src={}><link rel=stylesheet href=/look>",
                                    a("/x"), a("/logo"))));
  server.on("/look", Reply{.body = "p { background: url(hop) }", .content_type = "text/css"});
  server.on("/hop", redirect(a("/y")));
  server.on("/1", html("<img src=/logo>"));
  crawl({a(), "--warc"}, {"fetch.cookie_file=" + (directory / "cookies.txt").string()});
  EXPECT_EQ(skipped(), (Strings{"a.test/x action", "a.test/y action"}));
  EXPECT_EQ(asked("/logo"), Strings{"image/png " + a("/1")});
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

// The links are fetched before the page that embeds them, or while they are under way, or wait behind it.
TEST_F(Requisites, AUrlThatWasFirstMetAsALinkIsStillFetchedAsAPart) {
  const Strings links = {"/file", "/guarded", b("/look")};
  server.on("/post",
            html(fmt::format("<img src=/file><img src=/guarded><link rel=stylesheet href={}>", b("/look"))));
  server.on("/file", redirect(b("/hop")));
  server.on("/hop", redirect("/stored"));
  server.on("/stored", Reply{.body = "png", .content_type = "image/png"});
  server.on("/look", Reply{.body = "p { background: url(wall) }", .content_type = "text/css"});
  server.on("/guarded", [](Exchange& exchange) {
    exchange.reply(exchange.request().header("Referer") ? Reply{.body = "png", .content_type = "image/png"}
                                                        : html("A viewer"));
  });
  server.on("/step", page_linking({"/post"}));
  Strings many = numbered_paths(100);
  many.insert(many.begin(), "/post");
  for (Strings first : {Strings{"/step"}, Strings{"/post"}, many}) {
    first.insert(first.end(), links.begin(), links.end());
    server.on("a.test/", page_linking(first));
    crawl({a(), "--warc"}, {"scope.check_links=true", "scope.cut_traps=false", "politeness.delay=1ms"});
    EXPECT_EQ(weft({"cat", output(), a("/guarded")}).out, "png");
    EXPECT_EQ(asked("/stored").back(), "image/png " + a());
    EXPECT_EQ(field(page(b("/wall")), "status"), "404");
    EXPECT_EQ(weft({"verify", output()}).status, 0);
    discard_crawl();
  }
}

TEST_F(Requisites, WhatOnlyAScriptMayLoadIsNoBrokenLink) {
  server.on("/",
            html("<script type=module>import './needed.js'; import('./maybe.js'); skip = ['/old.js']</script>"
                 "<video data-src=/lazy.mp4></video><video data-src=id42></video><iframe "
                 "data-src=/{{id}}></iframe>"));
  crawl({a(), "--warc"});
  EXPECT_EQ(pages(),
            (Strings{"a.test/", "a.test/lazy.mp4", "a.test/maybe.js", "a.test/needed.js", "a.test/old.js"}));
  EXPECT_EQ(column(parse_json_lines(weft({"report", output(), "broken", "--format", "jsonl"}).out), "url"),
            Strings{a("/needed.js")});
}

TEST_F(Requisites, AnEmbeddedPageOfTheSiteIsStillADocument) {
  server.on("/", html("<object data=/docs/1></object><iframe src=/docs/demo></iframe>"));
  server.on("/docs/1", html(long_text()));
  server.on("/docs/demo", redirect("/widget"));
  crawl({a(), "--warc", "--include", "/docs/"});
  EXPECT_EQ(column(exported(output(), "documents"), "url"), Strings{a("/docs/1")});
  EXPECT_EQ(server.hits("/widget"), 1);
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
