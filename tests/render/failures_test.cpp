// Pages and browsers that misbehave, and crawls that are cut off.

#include <unistd.h>

#include <csignal>
#include <fstream>

#include "tests/render/render_fixture.hpp"

namespace weft::test {
namespace {

class RenderFailures : public RenderFixture {
 protected:
  RenderFailures() { std::filesystem::create_directory(temporary); }

  Process start(const Strings& seeds, const Strings& settings = {}) {
    return Process(crawl_command(seeds, with_rendering(settings)), {.environment = {{"TMPDIR", temporary}}});
  }

  // It is empty for a process that has ended.
  static std::string command_of(int process) {
    std::string command;
    std::getline(std::ifstream("/proc/" + std::to_string(process) + "/cmdline"), command);
    return command;
  }

  // The processes of this test's browsers. The leader of each group names the folder in its command line.
  std::vector<int> browser_processes(std::string_view having = "") const {
    std::vector<int> found;
    std::error_code gone;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", gone)) {
      const int process = std::atoi(entry.path().filename().c_str());
      if (process > 0 && contains(command_of(getpgid(process)), temporary) &&
          contains(command_of(process), having))
        found.push_back(process);
    }
    return found;
  }

  const TempDir short_path{"/tmp"};
  const std::string temporary = short_path / "t";
};

TEST_F(RenderFailures, AnEndlessScriptTimesOutAndKeepsWhatThereWas) {
  server.on("/", scripted("show('made'); setInterval(() => { for (;;); }, 10)", "<a href=/after></a>"));
  server.on("/after", scripted("show('fine')"));
  render({a()}, {"render.timeout=3s"});
  EXPECT_EQ(outcome_of(a()), "render_timeout");
  EXPECT_EQ(text_of(a()), "made");
  EXPECT_EQ(text_of(a("/after")), "fine");
}

TEST_F(RenderFailures, DataThatNeverComesIsNamed) {
  server.on("/", scripted("show('early'); fetch('/slow')"));
  server.on("/slow", [](Exchange& exchange) { exchange.hang(); });
  render({a()}, {"render.timeout=3s"});
  EXPECT_EQ(outcome_of(a()), "render_timeout");
  EXPECT_TRUE(mentions(field(page(a()), "error"), a("/slow")));
  EXPECT_EQ(text_of(a()), "early");
}

TEST_F(RenderFailures, APageGoesOnWithoutALongPollWhichThenFreesItsConnection) {
  server.on("/", scripted("(function poll(n) { fetch('/poll?' + n).catch(() => n < 5 && poll(n + 1)); })(0); "
                          "setTimeout(() => show('later'), 100)",
                          long_text() + "<a href=/after></a>"));
  server.on("/poll?0", [](Exchange& exchange) { exchange.hang(); });
  // The browser must still draw frames after so long a wait.
  server.on("/after", scripted("new IntersectionObserver(() => show('drawn')).observe(document.body)"));
  render({a()}, {"render.timeout=30s", "fetch.timeout=1h"});
  EXPECT_EQ(outcome_of(a()), "ok");
  EXPECT_TRUE(mentions(text_of(a()), "later"));
  EXPECT_TRUE(mentions(field(page(a()), "error"), "/poll?0"));
  EXPECT_EQ(targets(server.log()), (Strings{"/robots.txt", "/", "/poll?0", "/after"}));
  EXPECT_EQ(text_of(a("/after")), "drawn");
}

TEST_F(RenderFailures, AnArchivesImagesDoNotUseUpThePagesTime) {
  server.on("/", scripted("onload = () => show('loaded')", "<img src=/slow.png>"));
  server.on("/slow.png", Reply{.wait = 4s});
  render({a()}, {"render.timeout=3500ms", "store.warc=true"});
  EXPECT_EQ(text_of(a()), "loaded");
}

TEST_F(RenderFailures, AShellWhoseScriptIsMissingSaysSo) {
  server.on("/", html("<script src=/gone.js></script>"));
  render({a()});
  EXPECT_TRUE(mentions(field(page(a()), "error"), "/gone.js (it answered 404)"));
}

TEST_F(RenderFailures, DataThatFailsIsTriedAgainByRetryFailed) {
  server.on("/", scripted("fetch('/data').then(r => r.ok && r.text().then(show))"));
  server.in_turn("/data", {failure(500), failure(502), plain("whole")});
  render({a()});
  EXPECT_EQ(outcome_of(a()), "render_incomplete");
  EXPECT_EQ(weft({"resume", output(), "--retry-failed"}).status, 0);
  EXPECT_EQ(text_of(a()), "whole");
}

TEST_F(RenderFailures, DialogsDownloadsAndOtherExitsLoseNothing) {
  server.on("/", page_linking({"/dialogs", "/download", "/blank", "/refresh", "/back"}));
  server.on("/dialogs",
            scripted("alert('a'); show(confirm('b') + ' ' + prompt('c')); onbeforeunload = () => 'stay'"));
  server.on("/download", scripted("Object.assign(document.createElement('a'), {href: '/file', download: "
                                  "'f'}).click(); show('stays')"));
  server.on("/blank", scripted("location = 'about:blank'", "source"));
  server.on("/refresh", scripted("show('shown')", "<meta http-equiv=refresh content='1; url=/'>"));
  server.on("/back", scripted("show('here'); history.back()"));
  render({a()});
  EXPECT_EQ(column(exported(output()), "outcome"), Strings(6, "ok"));
  EXPECT_EQ(text_of(a("/dialogs")), "false null");
  EXPECT_EQ(text_of(a("/download")), "stays");
  EXPECT_EQ(text_of(a("/blank")), "source");
  EXPECT_EQ(text_of(a("/refresh")), "shown");
  EXPECT_EQ(text_of(a("/back")), "here");
  EXPECT_EQ(server.hits("/file"), 0);
}

TEST_F(RenderFailures, AMemoryHogCrashesAloneAndKeepsItsSource) {
  server.on("/", scripted("for (const all = []; ; ) all.push(new Array(1e7).fill(0.5))",
                          "source <a href=/after></a>"));
  server.on("/after", scripted("show('fine')"));
  render({a()});
  EXPECT_EQ(outcome_of(a()), "render_crash");
  EXPECT_EQ(text_of(a()), "source");
  EXPECT_EQ(text_of(a("/after")), "fine");
}

TEST_F(RenderFailures, AKilledBrowserIsReplacedAndOtherPagesNeverWaitForIt) {
  serve_anything();
  Strings paths = numbered_paths(40);
  paths.insert(paths.begin(), {"/endless", "/queued"});
  server.on("/", page_linking(paths));
  server.on("/endless", scripted("fetch('/running').then(() => { for (;;); })"));
  server.on("/queued", [&](Exchange& exchange) {
    EXPECT_TRUE(eventually([&] { return server.hits("/running") == 1; }));
    exchange.reply(scripted("show('fine')"));
  });
  Process crawling = start({a()}, {"render.mode=auto", "politeness.connections_per_host=2"});
  ASSERT_TRUE(eventually([&] {
    return status("pages") == "41" && server.hits("/running") == 1 && status("limited_by") == "rendering";
  }));
  for (const int process : browser_processes("--remote-debugging-pipe")) kill(process, SIGKILL);
  EXPECT_EQ(crawling.wait().status, 0);
  EXPECT_EQ(outcome_of(a("/endless")), "render_crash");
  EXPECT_EQ(text_of(a("/queued")), "fine");
  EXPECT_TRUE(eventually([&] { return browser_processes().empty(); }));
}

TEST_F(RenderFailures, NothingOutlivesAKillAndTheCrawlResumes) {
  server.on(
      "/",
      scripted("fetch('/data').then(r => r.text()).then(text => { while (text === 'spin'); show(text); })"));
  server.in_turn("/data", {plain("spin"), plain("resumed")});
  Process crawling = start({a()});
  ASSERT_TRUE(eventually([&] { return server.hits("/data") == 1; }));
  // A browser that is stopped can't even notice that Weft has gone.
  const std::vector<int> browsers = browser_processes("chrom");
  ASSERT_GT(browsers.size(), 3);
  for (const int process : browsers) kill(process, SIGSTOP);
  crawling.signal(SIGKILL);
  crawling.wait();
  EXPECT_TRUE(eventually([&] {
    return std::ranges::all_of(browsers, [](int process) { return command_of(process).empty(); }) &&
           std::filesystem::is_empty(temporary);
  }));
  EXPECT_EQ(weft({"resume", output()}).status, 0);
  EXPECT_EQ(text_of(a()), "resumed");
}

TEST_F(RenderFailures, AStopLeavesThePageQueued) {
  server.on("/", scripted("fetch('/running').then(() => { for (;;); })"));
  Process crawling = start({a()});
  ASSERT_TRUE(eventually([&] { return server.hits("/running") == 1; }));
  crawling.signal(SIGINT);
  crawling.wait(60s);
  EXPECT_EQ(status("queued"), "1");
  EXPECT_EQ(status("pages"), "0");
  EXPECT_TRUE(std::filesystem::is_empty(temporary));
}

TEST_F(RenderFailures, TheSandboxIsOnForAnyoneButRoot) {
  const Strings as_user =
      geteuid() == 0 ? Strings{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"} : Strings();
  const auto by_user = [&](Strings command) {
    command.insert(command.begin(), as_user.begin(), as_user.end());
    return command;
  };
  if (run(by_user({"unshare", "--user", "--pid", "--net", "true"})).status != 0)
    GTEST_SKIP() << "this machine allows no user namespaces";
  for (const auto& folder : {directory.path(), short_path.path(), std::filesystem::path(temporary)})
    std::filesystem::permissions(folder, std::filesystem::perms::all);
  std::atomic<size_t> confined = 0;
  server.on("/", scripted("fetch('/look').then(() => show('done'))"));
  server.on("/look", [&](Exchange& exchange) {
    // The sandbox gives a renderer a second process number, in a namespace of its own.
    for (const int process : browser_processes("--type=renderer"))
      confined +=
          run({"grep", "-Eq", R"(^NSpid:\s+[0-9]+\s+[0-9])", "/proc/" + std::to_string(process) + "/status"})
                      .status == 0
              ? 1
              : 0;
    exchange.reply(plain(""));
  });
  Strings command = crawl_command({a()}, with_rendering({}));
  std::filesystem::copy_file(command[0], short_path / "weft");
  command[0] = short_path / "weft";
  const Finished finished = run(by_user(command), {.environment = {{"TMPDIR", temporary}}});
  EXPECT_EQ(finished.status, 0) << finished;
  EXPECT_EQ(text_of(a()), "done");
  EXPECT_GT(confined, 0);
}

TEST_F(RenderFailures, WithoutABrowserTheCrawlDoesNotStart) {
  const Finished refused =
      run(crawl_command({a(), "--render", "auto"}), {.environment = {{"PATH", temporary}}});
  EXPECT_EQ(refused.status, 2);
  EXPECT_TRUE(mentions(refused.err, "apt install chromium-headless-shell"));
  EXPECT_FALSE(std::filesystem::exists(output()));
  EXPECT_EQ(server.connections(), 0);
}

TEST_F(RenderFailures, ABrowserThatDoesNotStartStopsTheCrawlWithItsWords) {
  server.on("/", scripted("show('later')"));
  const std::filesystem::path broken = short_path / "broken";
  write_file(broken, "#!/bin/sh\necho 'No usable sandbox' >&2\n");
  std::filesystem::permissions(broken, std::filesystem::perms::owner_all);
  const Finished failed = crawl({a()}, with_rendering({"render.browser=" + broken.string()}), 1);
  EXPECT_TRUE(mentions(failed.err, "No usable sandbox"));
  EXPECT_EQ(weft({"resume", output(), "--set", "render.browser=chromium"}).status, 0);
  EXPECT_EQ(text_of(a()), "later");
}

}  // namespace
}  // namespace weft::test
