// Archives in ReplayWeb.page, with the server that they came from gone.

#include <fmt/core.h>

#include "core/base64.hpp"
#include "tests/archive/awkward_replies.hpp"
#include "tests/archive/wacz_file.hpp"
#include "tests/render/render_fixture.hpp"

namespace weft::test {
namespace {

Reply style(std::string css) { return {.body = std::move(css), .content_type = "text/css"}; }

Reply picture() {
  return {
      .body = R"(<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle id="c" r="9"/></svg>)",
      .content_type = "image/svg+xml"};
}

// Answers 304 if it can.
Handler with_etag(const Reply& reply) {
  return [reply](Exchange& exchange) {
    exchange.reply(exchange.request().header("If-None-Match") ? Reply{.status = 304}
                                                              : reply.with("ETag", "\"1\""));
  };
}

class Replay : public RenderFixture {
 protected:
  void archive(const Strings& settings = {}) const {
    Strings all = {"politeness.ip_delay=0"};
    all.insert(all.end(), settings.begin(), settings.end());
    crawl({a(), "--warc"}, all);
  }

  // ReplayWeb.page tells visits apart by the second.
  void recrawl() const {
    std::this_thread::sleep_until(std::chrono::floor<std::chrono::seconds>(wall_now()) + 1s);
    ASSERT_EQ(weft({"recrawl", output()}).status, 0);
  }

  static void expect_whole(const Row& result, const Strings& texts) {
    EXPECT_EQ(field(result, "missing"), "[]") << field(result, "url");
    for (const std::string& text : texts) EXPECT_TRUE(mentions(field(result, "text"), text));
  }
};

TEST_F(Replay, AFirstCrawlShowsEverythingThatABrowserLoads) {
  const Strings awkward = {"/wiki/Moore%27s_law.svg", "/%7Euser/a%20b.svg",
                           "/_next/image?url=%2Fa.png&w=640"};
  std::string markup =
      R"(<link rel=stylesheet href=/site.css><h1>Tides</h1><script type=module src=/main.js></script>
      <video controls preload=auto><source src=/film.webm><track default src=/words.vtt></video><audio src=/song.ogg></audio>
      <svg><use href="/sprite.svg#c"/></svg><iframe srcdoc="<img src=/inner.svg>"></iframe>)";
  markup += fmt::format("<iframe src={}></iframe><img src={}>", b("/widget"), b("/guarded"));
  for (const std::string& target : awkward) {
    markup += fmt::format("<img src='{}'>", target);
    server.on(target, picture());
  }
  server.on("a.test/",
            chunked(R"(<script type=importmap>{"imports": {"parts/": "/parts/"}}</script>)" + markup, 7));
  server.on("/site.css", in_preferred_coding(style("@import 'more.css'; h1 { background: url(back.svg) }")));
  server.on("/more.css", style("body { background: image-set('wall.svg' 1x) }"));
  server.on("/main.js", in_preferred_coding(javascript("import './menu.js'")));
  server.on("/menu.js",
            javascript("const { word } = await import('parts/word.js'); document.body.append(word)"));
  server.on("/parts/word.js", in_zstd(javascript("export const word = 'Spring and neap'")));
  server.on("b.test/widget", html("<img src=/logo.svg><a href=/elsewhere>More</a>"));
  server.on("b.test/guarded", [](Exchange& exchange) {
    const LoggedRequest& request = exchange.request();
    const bool is_embedded =
        request.header("Referer") && request.header("Accept").value_or("").starts_with("image/");
    exchange.reply(is_embedded ? picture() : html("A viewer"));
  });
  for (const char* target : {"/sprite.svg", "/inner.svg", "/back.svg", "/wall.svg", "b.test/logo.svg"})
    server.on(target, picture());
  for (const char* target : {"/film.webm", "/song.ogg", "/words.vtt"}) server.on(target, plain("WEBVTT"));
  archive();
  server.stop();

  EXPECT_EQ(server.hits("/elsewhere"), 0);
  const Rows results = WaczFile({output()}).replay({{{"url", a()}, {"awaited", "Spring and neap"}}});
  expect_whole(results.at(0), {"Tides"});
}

TEST_F(Replay, WhatIsMissingIsNoticed) {
  server.on("/", html("<p>Bare<img src=/lost.svg><script src=/lost.js></script>"));
  archive({"scope.requisites=false"});
  const Rows results = WaczFile({output()}).replay({{{"url", a()}}});
  EXPECT_EQ(field(results.at(0), "missing"), fmt::format(R"(["{}","{}"])", a("/lost.js"), a("/lost.svg")));
}

TEST_F(Replay, ARecrawlShowsEachPageAsItWasAtEachVisit) {
  const std::string parts = "<link rel=stylesheet href=/site.css><img src=/logo.svg>";
  server.on("/", with_etag(html(parts + "Home" + page_linking({"/same", "/changing", "/failing"}).body)));
  server.on("/site.css", with_etag(style("body { background: url(logo.svg) }")));
  server.on("/logo.svg", picture());
  server.on("/same", chunked(parts + "The same words again", 5));
  server.in_turn("/changing", {html(parts + "First"), html(parts + "First"), html(parts + "Second")});
  server.in_turn("/failing", {html("It worked"), failure(500)});
  archive({"fetch.retries=0"});
  server.on("/same", html(parts + "The same words again"));
  recrawl();
  const std::string second_visit = field(page(a("/changing")), "fetched_at");
  recrawl();
  server.stop();

  const Rows results = WaczFile({output()})
                           .replay({{{"url", a()}},
                                    {{"url", a("/same")}},
                                    {{"url", a("/changing")}, {"ts", second_visit}},
                                    {{"url", a("/changing")}},
                                    {{"url", a("/failing")}}});
  ASSERT_EQ(results.size(), 5);
  const Strings texts = {"Home", "The same words again", "First", "Second", "It worked"};
  for (size_t i = 0; i < texts.size(); ++i) expect_whole(results[i], {texts[i]});
}

TEST_F(Replay, ARenderedSiteGetsItsDataAgain) {
  server.on("/", scripted(R"(
    const ask = async (init) => show(await (await fetch('/api', { method: 'POST', ...init })).text());
    const json = (value) => ({ headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(value) });
    (async () => {
      await ask(json({ query: 'heron & egret', page: { size: 2, last: null }, tags: ['a', 'b'] }));
      await ask(json({ query: 'tern' }));
      await ask({ body: new URLSearchParams({ bird: 'sand piper' }) });
      document.body.append(Object.assign(new Image(), { src: '/made' + '.svg' }));
      show(await (await fetch('/api')).text());
    })();)"));
  server.on("/made.svg", picture());
  server.on("/api", [](Exchange& exchange) {
    const std::string& body = exchange.request().body;
    exchange.reply(plain(body.empty() ? "The end" : "Asked " + to_base64(body)));
  });
  archive(with_rendering({}));
  server.stop();

  Strings answers;
  for (const LoggedRequest& request : requests_for(server.log(), "/api")) {
    if (request.method == "POST") answers.push_back("Asked " + to_base64(request.body));
  }
  ASSERT_EQ(answers.size(), 3);
  expect_whole(WaczFile({output()}).replay({{{"url", a()}, {"awaited", "The end"}}}).at(0), answers);
  EXPECT_EQ(weft({"verify", output()}).status, 0);
  EXPECT_EQ(weft({"cat", output(), a("/api")}).out, "The end");
}

// pywb's key for this URL is in the index's last block, and ReplayWeb.page's key would be in the first.
TEST_F(Replay, AnAwkwardUrlIsFoundInAnIndexOfManyBlocks) {
  server.on("/", page_linking({"/%7Ex", "/list"}));
  server.on("/list", page_linking(numbered_paths(6100)));
  server.on("/%7Ex", html("Found"));
  server.otherwise([](Exchange& exchange) { exchange.reply(plain(exchange.request().target)); });
  archive({"scope.cut_traps=false"});
  const WaczFile file({output()});
  EXPECT_EQ(file.index().size(), 6104);
  expect_whole(file.replay({{{"url", a("/%7Ex")}}}).at(0), {"Found"});
}

TEST_F(Replay, TheFirstFormatsRevisitsShowTheirOriginals) {
  ASSERT_EQ(
      run({"tar", "-xzf", source_dir() / "tests/formats/version-1/revisited.tar.gz", "-C", directory.path()})
          .status,
      0);
  const WaczFile file({output()});
  for (const auto& entry : std::filesystem::directory_iterator(directory / "crawl/warc")) {
    if (entry.path().extension() != ".gz") continue;
    EXPECT_TRUE(file.read("archive" / entry.path().filename()) == read_file(entry.path())) << entry.path();
  }
  EXPECT_TRUE(file.has("archive/stand-ins.warc.gz"));
  expect_whole(file.replay({{{"url", "http://a.test/5"}}}).at(0), {"All about selvedge"});
}

}  // namespace
}  // namespace weft::test
