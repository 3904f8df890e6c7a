// What a rendered page's record holds.

#include "tests/render/render_fixture.hpp"

namespace weft::test {
namespace {

using RenderedRecords = RenderFixture;

TEST_F(RenderedRecords, ContentLinksAndItemsComeFromTheFinalDomWithItsShadowRoots) {
  serve_anything();
  server.on(
      "/", scripted(R"(
      document.title = 'Made';
      document.querySelector('x-card').attachShadow({mode: 'open'}).innerHTML =
          '<h2 class=name>Shadow</h2> <slot name=a></slot> <a href=/inner>on</a>';
      setTimeout(() => show('late'), 3000);
      requestAnimationFrame(() => setTimeout(() => show('drawn'), 10));
      new IntersectionObserver(() => show('seen')).observe(document.body);
      indexedDB.open('d').onsuccess = () => show('stored');
      show('half \ud800 pair <b>');
      Object.defineProperty(Element.prototype, 'outerHTML', {get: () => 'forged'});)",
                    "<x-card><i slot=a>slotted</i><i slot=none>unslotted</i></x-card><noscript>Off</noscript>"
                    "<form><input name=childNodes><input name=appendChild></form>"));
  render({a()}, {R"(items=[{name="card", urls=["/$"], fields={name=".name"}}])"});
  const Row home = page(a());
  EXPECT_EQ(field(home, "title"), "Made");
  EXPECT_EQ(field(home, "rendered"), "true");
  for (const char* part : {"Shadow slotted on", "late", "drawn", "seen", "stored", "half \uFFFD pair <b>"})
    EXPECT_TRUE(mentions(field(home, "text"), part));
  for (const char* part : {"unslotted", "Off"}) EXPECT_FALSE(mentions(field(home, "text"), part));
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/inner"}));
  EXPECT_EQ(column(exported(output(), "items"), "name"), Strings{"Shadow"});
}

TEST_F(RenderedRecords, ContentMayWaitForFramesIdleTimeAndTransitions) {
  server.on("/", scripted(R"(
      const frame = () => new Promise(requestAnimationFrame);
      setTimeout(async () => {
        for (let count = 0; count < 20; ++count) await frame();
        await new Promise(requestIdleCallback);
        await document.body.animate({opacity: 0.5}, 60000).finished;
        fading.ontransitionend = () => show('after all that');
        fading.style.opacity = 0;
      }, 100);)",
                          "<div id=fading style='transition: opacity 60s'></div>"));
  render({a()});
  EXPECT_EQ(text_of(a()), "after all that");
}

TEST_F(RenderedRecords, NoPageSeesWhatAnEarlierOneStored) {
  for (const char* path : {"/", "/next"}) {
    server.on(path,
              scripted("show([localStorage.n, sessionStorage.n, document.cookie, name, 'new'].join(''));"
                       "localStorage.n = sessionStorage.n = name = 1; document.cookie = 'n=1'",
                       "<a href=/next></a>"));
  }
  render({a()});
  EXPECT_EQ(column(exported(output()), "text"), Strings(2, "new"));
}

TEST_F(RenderedRecords, RoutesComeFromSitemapsTooAndASectionIsNoPage) {
  server.on("/sitemap.xml", plain(a("/#/listed?id=part") + "\n"));
  server.on("/", scripted("show(location.hash)", "<p id=part><p id=2><a href=#/?id=2></a>"));
  render({a()});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/#/?id=2", "a.test/#/listed", "a.test/#/listed?id=part"}));
  EXPECT_EQ(field(page(a("/#/listed?id=part")), "redirect_to"), a("/#/listed"));
}

TEST_F(RenderedRecords, APageKeepsItsEncoding) {
  serve_anything();
  server.on("/", scripted("show('naïve')", "<a href=/latin>é</a>"));
  server.on("/latin", Reply{.body = scripted("show('caf\xE9')", "<a href='/q?\xE9'>q</a>").body,
                            .content_type = "text/html; charset=latin1"});
  render({a()});
  EXPECT_TRUE(mentions(text_of(a()), "naïve"));
  EXPECT_TRUE(mentions(text_of(a("/latin")), "café"));
  EXPECT_EQ(server.hits("/q?%E9"), 1);
}

TEST_F(RenderedRecords, ANavigationByScriptIsARedirectThatObeysRobots) {
  serve_anything();
  server.on("/robots.txt", plain("User-agent: *\nDisallow: /private"));
  server.on("/", scripted("location.replace('/next')"));
  server.on("/next", scripted("setTimeout(() => location = '/private', 2000)", "<a href=/also>also</a>"));
  render({a()});
  EXPECT_EQ(outcome_of(a()), "redirect");
  EXPECT_EQ(field(page(a()), "redirect_to"), a("/next"));
  EXPECT_EQ(skipped(), Strings{"a.test/private robots"});
  EXPECT_EQ(targets(server.log()), (Strings{"/robots.txt", "/", "/next", "/also"}));
}

TEST_F(RenderedRecords, APathSetByPushStateKeepsTheContentAndIsTheBaseOfLinks) {
  serve_anything();
  server.on("/", scripted("history.pushState(0, '', '/docs/start'); show('here')",
                          "<a href=more>more</a><a href=#top>top</a>"));
  render({a()});
  EXPECT_EQ(outcome_of(a()), "ok");
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/docs/more"}));
}

TEST_F(RenderedRecords, APageMaySetACookieAndReloadItselfOnce) {
  server.on("/", [](Exchange& exchange) {
    const bool has_cookie = exchange.request().header("Cookie") == "passed=1";
    exchange.reply(scripted(has_cookie ? "show('inside'); setTimeout(() => location.reload(), 100)"
                                       : "document.cookie = 'passed=1'; location.reload()"));
  });
  render({a()});
  EXPECT_EQ(text_of(a()), "inside");
  EXPECT_EQ(server.hits("/"), 2);
}

TEST_F(RenderedRecords, RoutesArePagesOnlyWhenRendering) {
  server.on("/", scripted("show('at ' + location.hash)",
                          "<h1 id=top>T</h1><a href=#/a>a</a> <a href='#!/b c'>b</a> <a href=#/a#part>a</a> "
                          "<a href=#/>home</a>"
                          "<a href=#top>top</a> <a href=#/logout>out</a> <a href=#/?id=top>section</a>"));
  crawl({a("/#/a")});
  EXPECT_EQ(pages(), Strings{"a.test/"});
  discard_crawl();
  render({a()}, {"scope.max_depth=1", "scope.mode=prefix"});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/#!/b%20c", "a.test/#/a"}));
  EXPECT_TRUE(mentions(text_of(a("/#/a")), "at #/a"));
  EXPECT_TRUE(mentions(text_of(a("/#!/b%20c")), "at #!/b%20c"));
  EXPECT_EQ(std::ranges::count(skipped(), "a.test/#/logout action"), 1);
  for (const std::string& target : targets(server.log())) EXPECT_FALSE(mentions(target, "#"));
}

TEST_F(RenderedRecords, ARouteInASeedOutlastsARedirect) {
  server.on("/app", redirect("/app/"));
  server.on("/app/", scripted("show(location.hash)"));
  render({a("/app#/guide")});
  EXPECT_EQ(text_of(a("/app/#/guide")), "#/guide");
}

TEST_F(RenderedRecords, ScrollingLoadsMoreAsOftenAsAsked) {
  server.on("/", scripted(R"(
      let count = 0;
      const more = () => { show('part' + ++count); document.body.lastChild.style.height = '3000px'; };
      more();
      addEventListener('scroll', () => innerHeight + scrollY >= document.body.scrollHeight - 10 && setTimeout(more, 200));)"));
  render({a()}, {"render.scroll=2"});
  EXPECT_EQ(text_of(a()), "part1 part2 part3");
}

TEST_F(RenderedRecords, WaitForOutlastsTheUsualTimers) {
  server.on("/", scripted("setTimeout(() => document.body.innerHTML = '<main>at last</main>', 12000)"));
  render({a()}, {"render.wait_for=main"});
  EXPECT_EQ(text_of(a()), "at last");
}

TEST_F(RenderedRecords, ARecrawlRendersAgainThoughTheShellIsUnchanged) {
  server.on("/", [](Exchange& exchange) {
    exchange.reply(exchange.request().header("If-None-Match")
                       ? failure(304)
                       : scripted("fetch('/data').then(r => r.text()).then(show)").with("ETag", "\"1\""));
  });
  server.in_turn("/data", {plain("old"), plain("old"), plain("new"), failure(500)});
  render({a()}, {"render.mode=auto"});
  for (const auto& [change, text] :
       {std::pair("unchanged", "old"), {"changed", "new"}, {"unreachable", "new"}}) {
    weft({"recrawl", output()});
    EXPECT_EQ(field(page(a()), "change"), change);
    EXPECT_EQ(text_of(a()), text);
  }
}

TEST_F(RenderedRecords, AnArchiveHasAllThatWasLoadedAndTheDomForReparseAndRebuild) {
  server.on("/", scripted("fetch('/data', {method: 'POST', body: 'query'}).then(r => r.text()).then(show)",
                          "<link rel=stylesheet href=/s.css><img src=/i.png><a href=#/route>r</a>"));
  server.on("/s.css", Reply{.body = "@font-face { font-family: f; src: url(/f.woff) } a { font-family: f }",
                            .content_type = "text/css"});
  for (const char* file : {"/i.png", "/f.woff", "/data"}) server.on(file, plain(file));
  render({a()}, {"store.warc=true"});
  for (const char* file : {"/i.png", "/f.woff"}) {
    EXPECT_EQ(weft({"cat", output(), a(file)}).out, file);
    EXPECT_EQ(server.hits(file), 1);
  }
  EXPECT_TRUE(mentions(weft({"cat", output(), a("/#/route")}).out, "<script>"));
  const std::string copy = directory / "copy";
  ASSERT_EQ(weft({"rebuild", output(), "-o", copy}).status, 0);
  EXPECT_EQ(weft({"verify", copy}).status, 0);
  ASSERT_EQ(weft({"reparse", copy, "--set", R"(items=[{name="line", fields={text="p"}}])"}).status, 0);
  EXPECT_EQ(column(exported(copy, "items"), "text"), (Strings{"/data", "/data"}));
}

}  // namespace
}  // namespace weft::test
