// Hosts that fail, logins that are lost, and what the last lines and the status say of them.

#include <atomic>
#include <boost/json.hpp>

#include "tests/support/crawl_fixture.hpp"

namespace weft::test {
namespace {

// The home page of a.test links to 60 pages.
class FailingSite : public CrawlFixture {
 protected:
  FailingSite() {
    server.on("/robots.txt", failure(404));
    server.on("/sitemap.xml", failure(404));
    server.otherwise([this](Exchange& exchange) {
      if (pages_left-- <= 0) return trouble(exchange);
      const std::string& target = exchange.request().target;
      exchange.reply(
          html(menu + "<p>Page " + target + (target == "/" ? page_linking(numbered_paths(60)).body : "")));
    });
  }

  void after_ten_pages(const Reply& reply) {
    pages_left = 10;
    trouble = [reply](Exchange& exchange) { exchange.reply(reply); };
  }
  void recover() { pages_left = 1000; }

  Finished resume(Strings flags, int exit_status) const {
    flags.insert(flags.begin(), {"resume", output()});
    Finished finished = weft(flags);
    EXPECT_EQ(finished.status, exit_status) << finished;
    return finished;
  }

  Strings outcomes() const { return column(exported(output()), "outcome"); }

  std::string cookie_setting(const std::string& name = "session") const {
    write_file(directory / "cookies.txt", "a.test\tFALSE\t/\tFALSE\t0\t" + name + "\tsecret\n");
    return "fetch.cookie_file=" + (directory / "cookies.txt").string();
  }

  std::atomic<int> pages_left = 1000;
  Handler trouble;
  std::string menu;
};

TEST_F(FailingSite, ABanEndsIncompleteAndOneCommandMendsIt) {
  after_ten_pages(failure(403));
  const Finished banned = crawl({a()}, {"fetch.max_outage=100ms", "politeness.connections_per_host=4"}, 1);
  EXPECT_TRUE(mentions(banned.err, "Incomplete. Of 61 pages, 51 could not be fetched"));
  EXPECT_TRUE(mentions(banned.err, "answers 403"));
  EXPECT_TRUE(mentions(banned.err, "weft resume " + output() + " --retry-failed"));
  EXPECT_EQ(outcomes(), Strings(10, "ok"));
  EXPECT_EQ(status("incomplete"), "true");
  EXPECT_TRUE(mentions(weft({"status", output()}).out, "--retry-failed"));
  EXPECT_TRUE(mentions(resume({}, 1).err, "Incomplete"));

  resume({"--retry-failed"}, 1);  // The URL that worked is remembered, so this backs off too.
  EXPECT_EQ(outcomes(), Strings(10, "ok"));
  EXPECT_LT(server.log().size(), 50U);

  recover();
  EXPECT_TRUE(mentions(resume({"--retry-failed"}, 0).err, "Finished"));
  EXPECT_EQ(outcomes(), Strings(61, "ok"));
  EXPECT_EQ(status("incomplete"), "false");
}

TEST_F(FailingSite, TheStatusNamesTheFailuresAndAgreesWithTheExportAfterAResume) {
  crawl({a(), "--max-pages", "5"});
  after_ten_pages(failure(500));
  Process crawler(weft_command({"resume", output(), "--max-pages", "none", "--set", "fetch.max_outage=20s"}));
  ASSERT_TRUE(eventually([&] { return status("limited_by") == "failures"; }));
  EXPECT_TRUE(mentions(status("explanation"), "a.test is failing, with 46 queued"));
  const Row tail = boost::json::parse(status("longest_tails")).at(0).as_object();
  EXPECT_EQ(field(tail, "queued"), "46");
  EXPECT_EQ(field(tail, "fetched"), "15");
  recover();
  EXPECT_EQ(crawler.wait().status, 0);
  EXPECT_EQ(outcomes(), Strings(61, "ok"));
  EXPECT_EQ(field(boost::json::parse(status("busiest_hosts")).at(0).as_object(), "fetched"), "61");
}

TEST_F(FailingSite, AMembersAreaMissingPagesAndDeadOutsideLinksAreNoShortfall) {
  const ReservedPort dead;
  Strings links = numbered_paths(40);
  for (const std::string& path : numbered_paths(40)) {
    links.push_back("http://dead.test:" + std::to_string(dead.number()) + path);
    if (path.size() > 2) server.on(path, failure(path.ends_with('0') ? 404 : 403));
  }
  server.on("/", page_linking(links));
  const Finished finished = crawl({a()}, {"scope.check_links=true", "fetch.retries=0"});
  EXPECT_TRUE(mentions(finished.err, "Finished."));
  EXPECT_TRUE(mentions(finished.err, "The answer to 27 URLs was 401, 403"));
  EXPECT_TRUE(mentions(weft({"status", output()}).out, "The answer to 27 URLs was 401, 403"));
}

TEST_F(FailingSite, AServerThatDiesBesideALiveSubdomainIsAShortfall) {
  HttpServer main;
  main.on("/", page_linking(numbered_paths(30)));
  main.on("/3", [](Exchange& exchange) { exchange.hang(); });
  server.on("/", html("The blog"));
  Process crawler(
      crawl_command({main.url("a.test", "/"), server.url("blog.a.test", "/")}, {"fetch.retries=0"}));
  ASSERT_TRUE(eventually([&] { return main.hits("/3") > 0 && server.hits("/") > 0; }));
  main.stop();
  const Finished finished = crawler.wait();
  EXPECT_EQ(finished.status, 1);
  EXPECT_TRUE(mentions(finished.err, "Incomplete. Of 30 pages, 28 could not be fetched"));
  EXPECT_TRUE(mentions(finished.err, "connect_error"));
}

TEST_F(FailingSite, ALostLoginStopsTheCrawlUntilItIsRenewed) {
  menu = "<a href=/logout>Log out</a>";
  for (const Reply& reply : {html("<a href=/login>Log in</a>"), redirect("/login?next=x"), failure(401)}) {
    discard_crawl();
    after_ten_pages(reply);
    const Finished lost = crawl({a()}, {cookie_setting()}, 1);
    EXPECT_TRUE(mentions(lost.err, "The login at a.test was lost"));
    EXPECT_TRUE(mentions(lost.err, "cookies.txt"));
    resume({}, 1);
    EXPECT_EQ(outcomes(), Strings(10, "ok"));
    EXPECT_EQ(status("queued"), "51");
    recover();
    resume({}, 0);
    EXPECT_EQ(outcomes(), Strings(61, "ok"));
  }
}

TEST_F(FailingSite, APasswordFieldShowsALostLoginWhereNoLinkDoes) {
  after_ten_pages(html("<form method=post><input name=p TYPE='password'></form>"));
  EXPECT_TRUE(mentions(crawl({a()}, {cookie_setting()}, 1).err, "The login at a.test was lost"));
  EXPECT_EQ(outcomes(), Strings(10, "ok"));
}

TEST_F(FailingSite, ALinkThatLogsOutUnseenGoesLastAndIsThenSkipped) {
  menu = "<a href=/logout>Log out</a>";
  trouble = [](Exchange& exchange) { exchange.reply(html("<a href=/in>Log in / Register</a>")); };
  server.on("/5", [this](Exchange& exchange) {
    pages_left = 0;
    exchange.reply(redirect("/"));
  });
  crawl({a()}, {cookie_setting()}, 1);
  recover();
  resume({}, 0);
  EXPECT_EQ(outcomes(), Strings(60, "ok"));
  EXPECT_EQ(skipped(), (Strings{"a.test/5 action", "a.test/logout action"}));
}

TEST_F(FailingSite, ALoginThatNeverWorkedIsNamedAndOneCommandMendsIt) {
  server.on("/", redirect("/account/login"));
  const Finished finished = crawl({a()}, {cookie_setting()}, 1);
  EXPECT_TRUE(mentions(finished.err, "it asks for a login"));
  EXPECT_TRUE(mentions(finished.err, "The login at a.test seems not to have worked"));
  server.on("/", page_linking(numbered_paths(20)));
  resume({"--retry-failed"}, 0);
  EXPECT_EQ(outcomes(), Strings(22, "ok"));
}

TEST_F(FailingSite, OneAnswerToMostUrlsIsNamed) {
  server.on("/blocked", html("Too many requests"));
  after_ten_pages(html("Please solve this puzzle"));
  EXPECT_TRUE(mentions(crawl({a()}).err, "Most URLs gave the same page"));
  discard_crawl();
  after_ten_pages(redirect("/blocked"));
  EXPECT_TRUE(mentions(crawl({a()}).err, "Most URLs redirected to " + a("/blocked")));
  discard_crawl();
  recover();
  EXPECT_FALSE(mentions(crawl({a()}).err, "Most URLs"));
}

TEST_F(FailingSite, ALoginThatNoPageConfirmsIsNamedOnlyIfItsCookieLooksLikeOne) {
  const Strings arguments = {a(), "--depth", "0"};
  EXPECT_FALSE(mentions(crawl(arguments, {cookie_setting()}).err, "login"));
  discard_crawl();
  EXPECT_TRUE(mentions(crawl(arguments, {cookie_setting("logged_in")}).err,
                       "The login at a.test may not have worked"));
}

TEST_F(FailingSite, ARobotsFileWhoseGzipIsCutIsUnavailable) {
  std::string rules = "User-agent: *\n";
  for (const std::string& path : numbered_paths(500)) rules += "Disallow: /x" + path + "\n";
  const std::string whole = gzipped(rules + "Disallow: /\n");
  server.on("/robots.txt", plain(whole.substr(0, whole.size() / 2)).with("Content-Encoding", "gzip"));
  crawl({a()}, {"fetch.retries=0"}, 1);
  EXPECT_EQ(skipped(), Strings{"a.test/ robots_unavailable"});
}

TEST_F(FailingSite, ASeedWithoutASchemeFallsBackWhenHttpsStaysSilent) {
  // This server waits for a request that a TLS handshake never completes.
  crawl({"a.test:" + std::to_string(server.port()), "--depth", "0"}, {"fetch.timeout=1s"});
  EXPECT_EQ(field(page(a()), "outcome"), "ok");
}

TEST_F(FailingSite, ShortFormsWorkForCrawlAndResume) {
  const Finished limited =
      crawl({a(), "--include", "/[1-3]$", "--include", "[0-9]/4$", "--exclude", "/2$", "--max-pages", "2"});
  EXPECT_TRUE(mentions(limited.err, "--max-pages 4"));
  resume({"--max-pages", "none", "--warc"}, 0);
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/1", "a.test/3", "a.test/4"}));
  EXPECT_FALSE(std::filesystem::is_empty(output() + "/warc"));
  resume({"--include", "/[56]$", "--exclude", "/5$"}, 0);  // These add to the earlier patterns.
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/1", "a.test/3", "a.test/4", "a.test/6"}));
}

TEST_F(FailingSite, ADashIsNoOutputDirectory) {
  for (const char* command : {"crawl", "walk"}) {
    const Finished refused = weft({command, a(), "-o", "-"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_TRUE(mentions(refused.err, "weft export"));
  }
}

}  // namespace
}  // namespace weft::test
