// What an audit of a live site calls broken, and what it leaves unchecked.

#include "tests/reports/audit_fixture.hpp"

namespace weft::test {
namespace {

using AuditLinks = AuditFixture;

TEST_F(AuditLinks, AFragmentNeedsAnIdOrAName) {
  server.on("/", page_linking({"/doc#renamed", "#nowhere", "/doc#KEPT", "/old#gone", "/doc#kept",
                               "/doc#named", "/old#kept", "/doc#caf%C3%A9", "/doc#café", "#", "#top",
                               "/doc#:~:text=words", "/doc#kept:~:text=a", "/doc#/guide", "/doc#!/guide",
                               "/file.pdf#nameddest", "/app#later", b("/#outside")}));
  server.on("/doc", html("<h1 id=kept>Doc</h1><a name=named></a><p id=café>"));
  server.on("/old", redirect("/doc"));
  server.on("/app", html("<div id=app></div><script>start()</script>"));
  server.on("/file.pdf", Reply{.body = "%PDF-", .content_type = "application/pdf"});
  EXPECT_TRUE(mentions(audit({a()}, 1).out, "Scripts seem to build 1 page."));
  EXPECT_EQ(found("broken", {"url", "outcome"}),
            (Strings{"/#nowhere missing_fragment", "/doc#KEPT missing_fragment",
                     "/doc#renamed missing_fragment", "/old#gone missing_fragment"}));
  EXPECT_EQ(found("unchecked", {"url", "reason"}),
            (Strings{"/app#later fragment", "http://b.test/#outside fragment"}));
}

TEST_F(AuditLinks, MalformedLinksAndMissingFilesAreBrokenEvenOnANofollowPage) {
  server.on("/", html(R"(<meta name=robots content=nofollow><link rel=manifest href=/app.json>
      <link rel=preconnect href=/hint><link rel=pingback href=/xmlrpc>
      <a href="htp://typo.test/">a</a><a href="http://">b</a><a href="mailto:a@b.test">c</a><a href=/404>d</a>
      <a href="/cdn-cgi/l/email-protection#1f2e">mail</a><video src=/v.mp4><track src=/v.vtt></video>)"));
  audit({a()}, 1);
  EXPECT_EQ(found("broken", {"url", "outcome", "tag"}),
            (Strings{"/404 http_error a", "/app.json http_error link", "/v.mp4 http_error video",
                     "/v.vtt http_error track", "htp://typo.test/ malformed a", "http:// malformed a"}));
  EXPECT_EQ(found("unchecked", {"url"}), Strings{});
}

TEST_F(AuditLinks, ANotFoundPageWithStatus200IsKnownByItsLikenessToADecoys) {
  server.on("/", page_linking({"/real", "/lost", "/deep/lost-too", "/moved"}));
  server.on("/real", html("<title>Shop</title>Menu. We sell looms."));
  server.on("/moved", redirect("/lost"));
  server.otherwise([](Exchange& exchange) {
    exchange.reply(html("<title>Shop</title>Menu. We looked everywhere for " + exchange.request().target +
                        " <a href=more>in vain</a>"));
  });
  audit({a()}, 1);
  EXPECT_EQ(found("broken", {"url", "outcome", "status"}),
            (Strings{"/deep/lost-too soft_404 200", "/lost soft_404 200", "/moved soft_404 200"}));
  EXPECT_EQ(found("titles", {"url"}), Strings{});
}

TEST_F(AuditLinks, ANotFoundPageIsKnownByItsWordsButAnArticleAboutThemIsNot) {
  server.on("/", page_linking({"/a", "/b", "/c", "/article", "/guide", "/404.html"}));
  server.on("/a", html("<title>Page not found | Shop</title>Try the search."));
  server.on("/b", html("<title>Laden</title><h1>Laden</h1><h1>Fehler 404: Seite nicht gefunden</h1>"));
  server.on("/c", redirect("/404.html"));
  server.on("/404.html", html("<title>404</title>"));
  server.on("/article",
            html("<title>404 Not Found - HTTP</title><p>" + repeated("The server has no such page. ", 40)));
  server.on("/guide", html("<title>How to mend a page not found error</title>"));
  audit({a()}, 1);
  EXPECT_EQ(found("broken", {"url"}), (Strings{"/a", "/b", "/c"}));
  EXPECT_EQ(pages().size(), 7) << "a decoy that gets its 404 leaves no record";
}

TEST_F(AuditLinks, ASiteThatAnswersAnyUrlWithItsHomePageLeavesThemUnchecked) {
  const Reply home = html("<title>Shop</title>Welcome to the shop <a href=/lost>x</a><a href=/real>y</a>");
  server.on("/", home);
  server.on("/real", html("We sell looms."));
  for (const Reply& missing : {home, redirect("/")}) {
    server.otherwise([=](Exchange& exchange) {
      exchange.reply(exchange.request().target == "/robots.txt" ? failure(404) : missing);
    });
    discard_crawl();
    audit({a()}, 0);
    EXPECT_EQ(found("unchecked", {"url", "reason"}), Strings{"/lost catch_all"});
  }
}

TEST_F(AuditLinks, WhatCouldNotBeLearnedIsUncheckedAndFailsNothing) {
  dns.on("fonts.test", [](const DnsQuery& query) { return dns_answer(query, {}, DnsCode::server_failure); });
  const HttpServer guarded({.address = "127.0.0.2"});
  server.on("a.test/robots.txt", plain("User-agent: *\nDisallow: /private"));
  server.on("/",
            html(page_linking({"/private", "/guarded", "/logout", b("/busy"), b("/later"),
                               server.url("c.test", "/bots"), server.url("d.test", "/999"), guarded.url()})
                     .body +
                 "<link rel=stylesheet href=http://fonts.test/font.css>"));
  server.on("/guarded", failure(403).with("cf-mitigated", "challenge"));
  server.on("/busy", failure(429).with("Retry-After", "600"));
  server.on("/bots", failure(403));
  server.on("/999", failure(999));
  audit({a()}, 0, {"fetch.allow_addresses=127.0.0.1"});
  EXPECT_EQ(
      found("unchecked", {"url", "reason"}),
      (Strings{"/guarded challenge", "/logout action", "/private robots", guarded.url() + " private_address",
               "http://b.test/busy refused", "http://b.test/later set_aside", "http://c.test/bots refused",
               "http://d.test/999 refused", "http://fonts.test/font.css dns_error"}));
}

TEST_F(AuditLinks, AnotherSitesMissingPageOrNameIsBroken) {
  dns.on("gone.test", [](const DnsQuery& query) { return dns_answer(query, {}, DnsCode::no_such_name); });
  const ReservedPort closed;
  const std::string refusing = "http://c.test:" + std::to_string(closed.number()) + "/";
  server.on("/", page_linking({b("/404"), "http://gone.test/", refusing, "/403"}));
  server.on("/403", failure(403));
  audit({a()}, 1);
  EXPECT_EQ(found("broken", {"url", "outcome"}),
            (Strings{"/403 http_error", "http://b.test/404 http_error", refusing + " connect_error",
                     "http://gone.test/ dns_error"}));
  EXPECT_EQ(found("broken", {"url"}, {"--internal"}), Strings{"/403"});
  EXPECT_EQ(found("broken", {"url"}, {"--ignore", "40[34]$", "--ignore", "c\\.test"}),
            Strings{"http://gone.test/"});
}

TEST_F(AuditLinks, WhatIsLeftOutIsNotRequestedFromOtherSites) {
  server.on("/", html("<a href=" + b("/404") + ">x</a><img alt='' src=" + b("/404.png") +
                      "><a href=/ignored>y</a>"));
  for (const Strings& flags :
       {Strings{a(), "--internal", "--ignore", "/ignored"}, Strings{a(), "--ignore", "b\\.test|ignored"}}) {
    discard_crawl();
    EXPECT_TRUE(mentions(audit(flags, 0).out, "No broken links.\n"));
    EXPECT_EQ(server.hits("/404") + server.hits("/404.png"), 0);
  }
}

TEST_F(AuditLinks, ASiteThatCannotBeReadDoesNotPass) {
  server.on("/robots.txt", plain("User-agent: *\nDisallow: /"));
  EXPECT_TRUE(mentions(audit({a()}, 1).out, "No page could be read"));
}

TEST_F(AuditLinks, IdsOutliveARecrawlAReparseAndARebuild) {
  const Reply home =
      html("<a href=#gone>x</a><a href=#here id=here>y</a><video src=/v.mp4></video>").with("ETag", "\"1\"");
  server.on("/", [&](Exchange& exchange) {
    exchange.reply(exchange.request().header("If-None-Match") ? failure(304) : home);
  });
  crawl({a()}, {"store.warc=true"});
  EXPECT_EQ(found("broken", {"url"}), Strings{}) << "they are not stored without scope.check_links";
  const std::string old = directory / "old";
  for (const Strings& command :
       {Strings{"recrawl", output(), "--set", "scope.check_links=true"}, Strings{"recrawl", output()},
        Strings{"reparse", output()}, Strings{"rebuild", old, "-o", output()}}) {
    if (command[0] == "rebuild") std::filesystem::rename(output(), old);
    ASSERT_EQ(weft(command).status, 0) << command[0];
    EXPECT_EQ(found("broken", {"url"}), (Strings{"/#gone", "/v.mp4"})) << command[0];
  }
}

}  // namespace
}  // namespace weft::test
