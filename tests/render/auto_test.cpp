// Which pages the mode `auto` renders.

#include "engine/render/page_queue.hpp"
#include "engine/render/policy.hpp"
#include "tests/render/render_fixture.hpp"

namespace weft::test {
namespace {

using Kind = ScriptSigns::Kind;
using Choice = render::Policy::Choice;
using AutoMode = RenderFixture;

TEST(ScriptSigns, TellShellsAndGapsFromCompletePages) {
  const std::string script = "<script src=/app.js></script>";
  const std::vector<std::pair<std::string, Kind>> cases = {
      {"<div id=root></div>", Kind::no_scripts},
      {"<div id=root></div><script type=application/ld+json>{}</script>", Kind::no_scripts},
      {"<title>" + repeated("x", 500) + "</title>" + script, Kind::shell},
      {"<noscript>" + long_text() + "</noscript><div id=app>Loading…</div>" + script, Kind::shell},
      {"<p>" + repeated("word ", 40) + script, Kind::gap},
      {"<div class='product-list'> <!-- filled --> </div>" + long_text() + script, Kind::gap},
      {"<shop-front></shop-front>" + long_text() + script, Kind::gap},
      {"<a href='#/guide'>Guide</a>" + long_text() + script, Kind::gap},
      {long_text() + "<script>document.write(1)</script>", Kind::gap},
      {long_text() + "<div id=xyz></div><footer>" + long_text() + "</footer>" + script, Kind::gap},
      {"<div id=xyz></div>" + long_text() + script, Kind::scripts},
      {"<a href=//b.test/#/guide>Guide</a>" + long_text() + script, Kind::scripts},
      {"<h1 class=title>Loading modules</h1><pre class=output>...</pre>" + long_text() + script,
       Kind::scripts},
      {long_text() + "<div id=search-results></div><div id=app hidden></div><span id=a></span>" + script,
       Kind::scripts}};
  ScriptSignReader reader;
  for (const auto& [page, kind] : cases) EXPECT_EQ(reader.read(page).kind, kind) << page.substr(0, 80);
}

TEST(RenderPolicy, TrialsThatAddNothingEndForThatHostAndThoseScriptsAlone) {
  render::Policy policy({});
  const ScriptSigns gap{Kind::gap, 1};
  for (int trial = 0; trial < 3; ++trial) {
    ASSERT_EQ(policy.choose("a.test", gap), Choice::trial);
    policy.learn("a.test", gap, 0);
  }
  EXPECT_EQ(policy.begin_trial("a.test", gap).token, nullptr);
  EXPECT_EQ(policy.choose("b.test", gap), Choice::trial);
  EXPECT_EQ(policy.choose("a.test", {Kind::shell, 1}), Choice::trial);
  EXPECT_EQ(policy.choose("a.test", {Kind::gap, 2}), Choice::trial);
  int samples = 0;
  for (int page = 0; page < 100; ++page) samples += policy.choose("a.test", gap) == Choice::skip ? 0 : 1;
  EXPECT_EQ(samples, 2);
  policy.learn("a.test", gap, 1);
  EXPECT_EQ(policy.choose("a.test", gap), Choice::trial);
}

TEST(RenderPolicy, NoPageIsSkippedWhileATrialMayYetSpeakForIt) {
  render::Policy policy({});
  const ScriptSigns shell{Kind::shell, 1};
  const auto token = policy.begin_trial("a.test", shell).token;
  for (int trial = 0; trial < 5; ++trial) policy.learn("a.test", shell, 0);
  EXPECT_EQ(policy.choose("a.test", shell), Choice::trial);
  EXPECT_TRUE(policy.begin_trial("a.test", shell).is_undecided);
  policy.learn("a.test", shell, 1);
  EXPECT_NE(policy.begin_trial("a.test", shell).token, nullptr);
}

TEST(RenderPolicy, MissingDataIsWeakEvidenceAndABannerCountsOnce) {
  render::Policy policy({});
  for (int trial = 0; trial < 19; ++trial) policy.learn("a.test", {Kind::shell, 1}, 0, true);
  EXPECT_EQ(policy.choose("a.test", {Kind::shell, 1}), Choice::trial);
  for (uint64_t trial = 1; trial <= 31; ++trial) {
    policy.learn("banner.test", {Kind::gap, 1}, 7);
    policy.learn("comments.test", {Kind::gap, 1}, trial);
  }
  EXPECT_EQ(policy.choose("banner.test", {Kind::gap, 1}), Choice::skip);
  EXPECT_EQ(policy.choose("comments.test", {Kind::gap, 1}), Choice::trial);
}

TEST(RenderPolicy, CompletePagesAreTriedOnlyWhereRenderingHasAddedSomething) {
  render::Policy policy({});
  EXPECT_EQ(policy.choose("a.test", {Kind::scripts, 1}), Choice::skip);
  policy.learn("a.test", {Kind::shell, 2}, 1);
  EXPECT_EQ(policy.choose("a.test", {Kind::scripts, 1}), Choice::trial);
  EXPECT_EQ(policy.choose("a.test", {}), Choice::skip);
}

TEST(RenderQueue, HostsTakeTurnsAndOnlyOneWithALongLineIsHeld) {
  render::PageQueue queue(false);
  const auto push = [&](const std::string& url) { queue.push({{{.url = url}}}); };
  for (int page = 0; page < 64; ++page) push("http://a.test/");
  push("http://b.test/");
  EXPECT_TRUE(queue.holds_back(host_id("a.test")));
  EXPECT_FALSE(queue.holds_back(host_id("b.test")));
  EXPECT_EQ(queue.take({}, Clock::now())->fetched.job.url, "http://a.test/");
  EXPECT_EQ(queue.take({}, Clock::now())->fetched.job.url, "http://b.test/");
  EXPECT_FALSE(queue.holds_back(host_id("a.test")));
}

TEST_F(AutoMode, AStaticSiteStartsNoBrowser) {
  server.on("/", html(long_text() + "<a href=/plain>plain</a><script src=/analytics.js></script>"));
  server.on("/plain", html("<p>Short"));
  render({a()}, {"render.mode=auto", "render.browser=false"});
  EXPECT_EQ(column(exported(output()), "rendered"), Strings(2, "false"));
}

TEST_F(AutoMode, EachHostTeachesWhetherRenderingAddsAnything) {
  server.on("/", page_linking(numbered_paths(12)));
  server.on("a.test/app.js", javascript("fetch('/rendered' + location.pathname)"));
  server.on("b.test/app.js", javascript("comments.append('A reader has written to agree with all this.')"));
  for (const std::string& path : numbered_paths(12))
    server.on(path, html(path + long_text() + "<div id=comments></div><script src=/app.js></script>"));
  render({a(), b()}, {"render.mode=auto"});
  for (const std::string& path : numbered_paths(12)) {
    EXPECT_EQ(field(page(a(path)), "rendered"), "false");
    EXPECT_TRUE(mentions(text_of(b(path)), "A reader"));
  }
  const auto trials = std::ranges::count_if(
      targets(server.log()), [](const std::string& target) { return target.starts_with("/rendered"); });
  EXPECT_GE(trials, 3);
  EXPECT_LT(trials, 12);
}

TEST_F(AutoMode, AHostThatIsHeldForTheBrowserGoesOnToItsEnd) {
  server.on("/", page_linking(numbered_paths(150)));
  for (const std::string& path : numbered_paths(150))
    server.on(path, html(path + "<script src=/idle.js></script>"));
  // Meanwhile the host's pages pile up, until it is held.
  server.on("/idle.js", Reply{.content_type = "text/javascript", .wait = 500ms});
  const Finished finished =
      render({a()}, {"render.mode=auto", "politeness.connections_per_host=2", "scope.cut_traps=false"});
  EXPECT_TRUE(mentions(finished.err, "--render always"));
  EXPECT_EQ(column(exported(output()), "outcome"), Strings(151, "ok"));
}

}  // namespace
}  // namespace weft::test
