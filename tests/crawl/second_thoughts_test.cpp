// One directory under several commands, with settings that change between them.

#include "tests/support/crawl_fixture.hpp"

namespace weft::test {
namespace {

class SecondThoughts : public CrawlFixture {
 protected:
  void then(const std::string& command, Strings arguments = {}) const {
    arguments.insert(arguments.begin(), {command, output()});
    const Finished finished = weft(arguments);
    ASSERT_EQ(finished.status, 0) << finished;
  }

  void add_and_resume(const std::string& seed) const {
    then("add", {seed});
    then("resume");
  }
};

TEST_F(SecondThoughts, AFailureThatTurnsOutToBeASitemapLeavesRoomUnderThePageLimit) {
  server.on("b.test/", page_linking(numbered_paths(3)));
  for (const char* limit : {"scope.max_pages=2", "scope.max_pages=3"}) {
    discard_crawl();
    server.in_turn("a.test/", {failure(404), plain("<urlset/>")});
    crawl({b(), "--max-pages", "1"});
    then("add", {a()});
    then("resume", {"--set", "scope.max_pages=2", "--set", "scope.exclude=['/[0-9]$']"});
    then("resume", {"--retry-failed", "--set", limit, "--set", "scope.exclude=[]"});
    EXPECT_EQ(status("sitemaps"), "1");
    EXPECT_EQ("scope.max_pages=" + status("pages"), limit);
  }
}

TEST_F(SecondThoughts, AFailedPageThatRobotsNowForbidsKeepsItsRecord) {
  server.on("/", page_linking(numbered_paths(2)));
  crawl({a(), "--max-pages", "2"});
  server.on("/robots.txt", plain("User-agent: *\nDisallow: /1\n"));
  then("recrawl");
  EXPECT_EQ(field(page(a("/1")), "status"), "404");
  EXPECT_EQ(server.hits("/1"), 1);
}

TEST_F(SecondThoughts, FailingToFetchAPageAgainForItsRequisitesKeepsItsContent) {
  server.on("/", page_linking({"/1"}));
  server.in_turn("/1", {html("<title>Known</title>"), failure(500), html("<title>Known</title><img src=i>")});
  crawl({a()}, {"fetch.retries=0"});
  then("resume", {"--set", "scope.requisites=true"});
  EXPECT_EQ(field(page(a("/1")), "title"), "Known");
  then("resume", {"--retry-failed"});
  EXPECT_EQ(server.hits("/i"), 1);
}

TEST_F(SecondThoughts, AKnownPageThatIsAddedAsASeedIsStillRecrawled) {
  server.on("/", page_linking({"/1"}));
  server.in_turn("/1", {html(""), page_linking({"/2"})});
  crawl({a()});
  then("add", {a("/1")});
  then("recrawl");
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/1", "a.test/2"}));
}

TEST_F(SecondThoughts, ASkippedLinkCheckBecomesAPageOnceItIsInTheScope) {
  server.on("a.test/", page_linking({b()}));
  server.on("b.test/", page_linking({"/1"}));
  crawl({a()}, {"scope.check_links=true", "scope.block=['b.test']"});
  then("resume", {"--set", "scope.mode=any"});
  then("resume", {"--set", "scope.block=[]"});
  EXPECT_EQ(pages(), (Strings{"a.test/", "b.test/", "b.test/1"}));
}

TEST_F(SecondThoughts, SitemapsAreReadOnceTheSettingsAllowIt) {
  serve_anything();
  server.on("/robots.txt", plain("Sitemap: /map\n"));
  server.on("/map", plain(a("/listed") + "\n"));
  for (const auto& [first, later] : {std::pair{"scope.max_depth=0", "scope.max_depth=none"},
                                     std::pair{"scope.sitemaps=false", "scope.sitemaps=true"}}) {
    discard_crawl();
    crawl({a()}, {first});
    EXPECT_EQ(pages(), Strings{"a.test/"});
    then("resume", {"--set", later});
    EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/listed"})) << later;
  }
}

TEST_F(SecondThoughts, WideningFetchesWhatWasOnlyChecked) {
  server.on("a.test/", page_linking({b(), b("/checked")}));
  server.on("b.test/", page_linking({"/1"}));
  server.on("/checked", page_linking({"/2"}));
  for (const bool by_mode : {false, true}) {
    discard_crawl();
    crawl({a()}, {"scope.check_links=true"});
    if (!by_mode) add_and_resume(b());
    ASSERT_EQ(weft({"resume", output(), "--set", by_mode ? "scope.mode=any" : "scope.mode=site"}).status, 0);
    EXPECT_EQ(pages(), (Strings{"a.test/", "b.test/", "b.test/1", "b.test/2", "b.test/checked"})) << by_mode;
  }
}

TEST_F(SecondThoughts, ALinkCheckIsConditionalUntilItBecomesAPage) {
  server.on("a.test/", page_linking({b()}));
  server.on("b.test/1", html(""));
  std::atomic<int> conditional = 0;
  server.on("b.test/", [&](Exchange& exchange) {
    const bool has_validator = exchange.request().header("If-None-Match") == "\"v1\"";
    conditional += has_validator ? 1 : 0;
    Reply reply = has_validator ? Reply{.status = 304} : page_linking({"/1"});
    reply.headers.emplace_back("ETag", "\"v1\"");
    exchange.reply(reply);
  });
  crawl({a()}, {"scope.check_links=true"});
  then("recrawl");
  EXPECT_EQ(conditional, 1);
  then("resume", {"--set", "scope.mode=any"});
  EXPECT_EQ(conditional, 1);
  EXPECT_EQ(pages(), (Strings{"a.test/", "b.test/", "b.test/1"}));
}

TEST_F(SecondThoughts, WideningGoesWhereAnAddedSeedWasKnownToRedirect) {
  server.on("a.test/", page_linking({"/go"}));
  server.on("/go", redirect(b()));
  server.on("b.test/", page_linking({"/inner"}));
  crawl({a()});
  add_and_resume(a("/go"));
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/go", "b.test/", "b.test/inner"}));
}

TEST_F(SecondThoughts, WideningReopensNoTrap) {
  server.on("b.test/", html(""));
  server.otherwise([](Exchange& exchange) { exchange.reply(page_linking({"a/", "b/", "c/"})); });
  crawl({a()});
  const size_t before = pages().size();
  add_and_resume(b());
  EXPECT_EQ(pages().size(), before + 1);
}

TEST_F(SecondThoughts, WideningByAnEndlessChainOfRefreshesEnds) {
  server.on("/robots.txt", failure(404));
  server.otherwise([](Exchange& exchange) {
    const int next = std::stoi(exchange.request().target.substr(1)) + 1;
    exchange.reply(html("<meta http-equiv=refresh content='0;url=/" + std::to_string(next) + "/'>"));
  });
  crawl({a("/0/"), "--scope", "prefix", "--max-pages", "100"});
  EXPECT_EQ(pages().size(), 21);
}

}  // namespace
}  // namespace weft::test
