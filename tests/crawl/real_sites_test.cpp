// Small stand-ins for what real applications do: links that act, forms, filters, gates and stray sitemaps.

#include <fmt/core.h>

#include <atomic>
#include <fstream>

#include "tests/support/crawl_fixture.hpp"

namespace weft::test {
namespace {

using fmt::format;

const std::string noindex = "<meta name=robots content=noindex>";

std::string link_to(std::string_view href, std::string_view text = "link", std::string_view attributes = "") {
  return format("<a href='{}' {}>{}</a> ", href, attributes, text);
}

// Some words that no other subject gives.
std::string prose_on(std::string_view subject) {
  std::string words = format("{:x}", std::hash<std::string_view>()(subject));
  for (char& c : words) c = c <= '9' ? static_cast<char>(c - '0' + 'g') : c;
  return format("<title>{0}</title><p>All about {0}.</p>", words);
}

// The number after `prefix` in `target`.
int number_after(const std::string& target, const std::string& prefix) {
  return std::stoi(target.substr(target.find(prefix) + prefix.size()));
}

class RealSites : public CrawlFixture {
 protected:
  void serve(const std::function<std::string(const std::string& target)>& body) {
    server.on("/robots.txt", failure(404));
    server.otherwise([body](Exchange& exchange) { exchange.reply(html(body(exchange.request().target))); });
  }

  size_t count_pages(std::string_view part) const {
    return std::ranges::count_if(pages(),
                                 [&](const std::string& url) { return url.find(part) != std::string::npos; });
  }

  std::string log_in() const {
    const std::string file = directory / "cookies.txt";
    std::ofstream(file) << "a.test\tFALSE\t/\tFALSE\t0\tsession\tsecret\n";
    return "fetch.cookie_file=" + file;
  }

  void then(Strings arguments) const {
    arguments.insert(arguments.begin() + 1, output());
    const Finished finished = weft(arguments);
    ASSERT_EQ(finished.status, 0) << finished;
  }
};

TEST_F(RealSites, NoActionIsRequestedByAnyWay) {
  const std::string menu = link_to("/leave", "<img src=/i.png>") + link_to("/leave", "Log out");
  serve([&](const std::string& target) {
    if (target != "/") return prose_on(target) + menu;
    return menu + link_to("/go") + link_to("/sql-delete.html", "DELETE") + link_to(b("/unsubscribe?id=7")) +
           "<img src='/x?action=delete&id=7'>" + link_to("/y/1", "<img src=/i.png alt=Delete>") +
           link_to("/y/2", "OK", "onclick='return confirm(\"Sure?\")'") +
           link_to("/y/3", "Destroy", "data-method=delete") + link_to("/y/3", "Show") +
           link_to("/y/4", "Go", "data-turbo-method=post");
  });
  server.on("/go", redirect("/post.php?id=7&_nonce=abc"));
  const Finished finished = crawl({a()}, {log_in(), "scope.check_links=true", "scope.requisites=true"});
  EXPECT_TRUE(mentions(finished.err, "7 links were skipped for looking like an action"));
  EXPECT_EQ(pages(),
            (Strings{"a.test/", "a.test/go", "a.test/i.png", "a.test/sql-delete.html", "a.test/y/3"}));
  EXPECT_EQ(skipped(), (Strings{"a.test/leave action", "a.test/post.php?id=7&_nonce=abc action",
                                "a.test/x?action=delete&id=7 action", "a.test/y/1 action",
                                "a.test/y/2 action", "a.test/y/4 action", "b.test/unsubscribe?id=7 action"}));

  then({"resume", "--set", "scope.exclude=['nothing']"});
  EXPECT_EQ(server.hits("/leave") + server.hits("/y/1") + server.hits("/y/2") + server.hits("/y/4"), 0);
  then({"resume", "--set", "scope.skip_actions=false"});
  EXPECT_EQ(skipped(), Strings());
}

TEST_F(RealSites, ActionsThatWereQueuedEarlierAreSkipped) {
  serve([](const std::string&) { return link_to("/logout") + link_to("/1"); });
  crawl({a(), "--max-pages", "1"}, {"scope.skip_actions=false"});
  then({"resume", "--set", "scope.max_pages=none", "--set", "scope.skip_actions=true"});
  EXPECT_EQ(skipped(), Strings{"a.test/logout action"});
}

TEST_F(RealSites, AWikisFormsAreCutAndItsArticlesAreNot) {
  serve([](const std::string& target) {
    std::string body = prose_on(target);
    if (target == "/") {
      for (int i = 0; i < 40; ++i) body += link_to(format("/w.php?title=A{}", i));
    } else if (target.find('&') != std::string::npos || target.starts_with("/w.php/")) {
      body += noindex;
    } else {
      const int i = number_after(target, "=A");
      if (i < 40) body += link_to(format("?title=A{}", i + 40));
      for (const char* view : {"history", "info", "source"})
        body += link_to(format("?title=A{}&view={}", i, view));
      body += link_to(format("?title=A{0}&oldid={0}", i)) + link_to(format("/w.php/Special:Links/A{}", i));
    }
    return body;
  });
  EXPECT_TRUE(mentions(crawl({a()}).err, "were cut: a.test/w.php"));
  EXPECT_EQ(count_pages("?title=") - count_pages("&"), 80);
  EXPECT_LE(pages().size(), 80 + 80);
  EXPECT_TRUE(mentions(field(exported(output(), "skipped").back(), "detail"), "a.test/w.php"));

  then({"resume", "--set", "scope.cut_traps=false"});
  EXPECT_EQ(pages().size(), 1 + 80 * 6);
}

TEST_F(RealSites, FiltersAreCutAndComeAfterTheProducts) {
  serve([&](const std::string& target) {
    if (target.starts_with("/product")) return prose_on(target);
    std::string body = prose_on(target) + "<link rel=canonical href=/shop>";
    for (int filter = 0; filter < 10; ++filter) {
      std::string query;
      for (int other = 0; other < 10; ++other) {
        const bool is_on = target.find(format("f{}=", other)) != std::string::npos;
        if (is_on != (other == filter)) query += format("{}f{}=on", query.empty() ? "?" : "&", other);
      }
      body += link_to("/shop" + query, "filter", "rel=nofollow");
    }
    for (int product = 0; product < 7; ++product) body += link_to(format("/product/{}", product));
    return body;
  });
  crawl({a("/shop")});
  EXPECT_EQ(count_pages("/product/"), 7);
  EXPECT_LT(pages().size(), 80);
  const Strings requested = targets(server.log());
  const auto first_filter = std::ranges::find(requested, "/shop?f0=on");
  EXPECT_EQ(std::count_if(requested.begin(), first_filter,
                          [](const std::string& target) { return target.starts_with("/product/"); }),
            7);
}

TEST_F(RealSites, EachEmptyListingEndsWithoutHarmingTheOthers) {
  serve([](const std::string& target) {
    if (target.starts_with("/item")) return prose_on(target);
    if (target == "/") return link_to("/list?kind=a&page=1") + link_to("/news/page/1/") + link_to("/slow");
    if (target == "/slow") return link_to("/list?kind=b&page=1");
    const bool is_path = target.starts_with("/news");
    const int page = number_after(target, is_path ? "page/" : "page=");
    const std::string listing = target.substr(0, target.find("page") + 5);
    std::string body = format("<title>Page {}</title>", page);
    const int last = target.find("kind=b") != std::string::npos ? 70 : 3;
    if (page <= last)
      body += link_to(format("/item/{}-{}", listing.substr(listing.size() - 7, 1), page + 100), "item");
    return body + link_to(format("{}{}{}", listing, page + 1, is_path ? "/" : ""), std::to_string(page + 1));
  });
  crawl({a()});
  EXPECT_EQ(count_pages("/item/"), 3 + 3 + 70);
  EXPECT_LT(count_pages("kind=a"), 60);
  EXPECT_LT(count_pages("/news/"), 60);
  EXPECT_LT(count_pages("kind=b"), 130);
}

TEST_F(RealSites, ArticlesBehindNoindexListingsAllArrive) {
  serve([](const std::string& target) {
    std::string body = prose_on(target);
    if (target == "/") {
      for (int year = 0; year < 60; ++year) body += link_to(format("/archive?year={}", year));
      return body + link_to("/all");
    }
    if (target.starts_with("/article")) return body;
    body += noindex;
    if (target.starts_with("/archive")) return body + link_to(format("/month/{}", number_after(target, "=")));
    if (target.starts_with("/month"))
      return body + link_to(format("/article/{}", number_after(target, "h/")));
    // Only the last of these pages lists anything.
    const int page = target == "/all" ? 1 : number_after(target, "=");
    return body + link_to(page < 70 ? format("/all?page={}", page + 1) : "/article/last");
  });
  crawl({a()});
  EXPECT_EQ(count_pages("/article/"), 61);
}

TEST_F(RealSites, ASiteThatHidesFromSearchEnginesOrMisnamesItsPagesIsCrawledWhole) {
  const auto canonical = [](const char* url) { return format("<link rel=canonical href={}>", url); };
  for (const std::string& head :
       {noindex, canonical("/"), canonical("/docs/"), canonical("http://b.test/x")}) {
    for (const std::string prefix : {"/docs/", "/?id="}) {
      discard_crawl();
      serve([&](const std::string& target) {
        std::string body = head + prose_on(target);
        for (int i = 0; i < 50; ++i) body += link_to(prefix + std::to_string(i));
        return body;
      });
      crawl({a()});
      EXPECT_EQ(count_pages("/docs/") + count_pages("?id=") - std::ranges::count(pages(), "a.test/docs/"), 50)
          << head << prefix;
    }
  }
}

TEST_F(RealSites, FiltersInThePathAreCut) {
  serve([](const std::string& target) {
    std::string body = "<title>Shop</title><link rel=canonical href=/shop>" + target;
    for (char filter = std::max<char>(static_cast<char>(target.back() + 1), 'q'); filter <= 'z'; ++filter)
      body += link_to(format("{}/{}", target, filter), "filter", "rel=nofollow");
    return body;
  });
  crawl({a("/shop")});
  EXPECT_LT(pages().size(), 50);
}

TEST_F(RealSites, AnEmptyListingEndsThoughItShowsARangeAndAClock) {
  serve([](const std::string& target) {
    const int page = number_after(target, "=");
    return format("Showing {} to {} of 0. Made in 0.{} s. ", page * 20 - 19, page * 20, 5000 + page * 37) +
           link_to(format("?page={}", page + 1));
  });
  crawl({a("/?page=1"), "--max-pages", "200"});
  EXPECT_LT(pages().size(), 100);
}

TEST_F(RealSites, TrackingParametersMakeNoNewPage) {
  std::string links = link_to("/go") + link_to("/tagged") + link_to("/gone?utm_medium=x");
  for (int i = 0; i < 10; ++i) links += link_to(format("/offer?utm_source={0}&id=1&fbclid={0}", i));
  server.on("/", html(links));
  server.on("/go", redirect("/offer?id=1&utm_source=go"));
  server.on("/tagged", redirect("/tagged?utm_source=self"));
  server.on("/tagged?utm_source=self", html("Tagged"));
  server.on("/offer?id=1", html("Offer"));
  crawl({a()});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/go", "a.test/gone", "a.test/offer?id=1", "a.test/tagged",
                              "a.test/tagged?utm_source=self"}));
  EXPECT_TRUE(mentions(weft({"why", output(), a("/offer?utm_source=3&id=1")}).out, "fetched"));
  const std::string broken = weft({"report", output(), "broken"}).out;
  EXPECT_TRUE(mentions(broken, "/gone?utm_medium=x"));
  EXPECT_FALSE(mentions(broken, "/tagged"));
}

TEST_F(RealSites, ASeedThatRedirectsToAPlatformTakesInOnlyItsPart) {
  serve(
      [](const std::string&) { return link_to("/ourclub/news") + link_to("/ourclubhouse") + link_to("/"); });
  server.on("a.test/", redirect(b("/ourclub")));
  EXPECT_TRUE(mentions(crawl({a()}).err, "that part of its site joined the scope"));
  const Strings part{"a.test/", "b.test/ourclub", "b.test/ourclub/news"};
  EXPECT_EQ(pages(), part);
  then({"recrawl"});
  EXPECT_EQ(pages(), part);

  for (const char* front_page : {"/en/", "/index.html", "/home"}) {
    discard_crawl();
    server.on("a.test/", redirect(b(front_page)));
    crawl({a()});
    EXPECT_EQ(count_pages("ourclubhouse"), 1) << front_page;
  }
}

TEST_F(RealSites, ANofollowHomePageIsNamedAndCanBeOverruled) {
  serve([](const std::string&) { return "<meta name=robots content='index, nofollow'>" + link_to("/1"); });
  EXPECT_TRUE(mentions(crawl({a()}).err, "politeness.robots=false"));
  EXPECT_EQ(skipped(), Strings{"a.test/1 nofollow"});
  then({"resume", "--set", "politeness.robots=false"});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/1"}));
}

TEST_F(RealSites, TranslationsXhtmlAndShadowRootsAreRead) {
  serve_anything();
  server.on(
      "/",
      html(
          "<link rel=alternate hreflang=de href=/de/><link rel=alternate href=/feed type=application/rss+xml>"
          "<p><template shadowrootmode=open><a href=/x.xml>x</a><template><a "
          "href=/no>no</a></template></template>"));
  server.on("/x.xml",
            Reply{.body = "<?xml version='1.0'?><!-- <a> --><html xmlns='http://www.w3.org/1999/xhtml'>"
                          "<script src='s'/><a href='/end'>end</a></html>",
                  .content_type = "application/xml"});
  for (const char* engine : {"parser.engine=fast", "parser.engine=gumbo"}) {
    discard_crawl();
    crawl({a()}, {engine});
    EXPECT_EQ(count_pages("/de/") + count_pages("/x.xml"), 2) << engine;
    EXPECT_EQ(count_pages("/no") + count_pages("/feed"), 0) << engine;
  }
  discard_crawl();
  crawl({a()});
  EXPECT_EQ(count_pages("/end"), 1);
}

Reply sitemap_of(const Strings& urls) {
  std::string body = "<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>";
  for (const std::string& url : urls) body += "<url><loc>" + url + "</loc></url>";
  return {.body = body + "</urlset>", .content_type = "application/xml"};
}

TEST_F(RealSites, TheUsualSitemapIsTriedAndItsAbsenceIsNoFinding) {
  serve_anything();
  for (const Reply& absent : {failure(404), html("Home"), redirect("/login")}) {
    discard_crawl();
    server.on("/sitemap.xml", absent);
    crawl({a()});
    EXPECT_EQ(pages(), Strings{"a.test/"});
    EXPECT_EQ(status("sitemaps") + status("faulty_sitemaps") + status("skipped"), "000");
  }
  EXPECT_EQ(server.hits("/sitemap.xml"), 3);
  EXPECT_TRUE(mentions(weft({"why", output(), a("/sitemap.xml")}).out, "never seen"));

  server.on("/sitemap.xml", redirect("/map.xml"));
  server.on("/map.xml", sitemap_of({a("/1"), a("/more-sitemap.xml")}));
  server.on("/more-sitemap.xml", sitemap_of({a("/2")}));
  then({"recrawl"});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/1", "a.test/2"}));
}

TEST_F(RealSites, ASitemapOnAnotherDomainGivesTheUrlsThatAreInScope) {
  serve_anything();
  server.on("a.test/robots.txt", plain("Sitemap: " + b("/one.xml") + "\nSitemap: /moved.xml"));
  server.on("b.test/robots.txt", plain("Sitemap: /its-own.xml"));
  server.on("/moved.xml", redirect(b("/two.xml")));
  server.on("/one.xml", sitemap_of({a("/1"), b("/outside")}));
  server.on("/two.xml", sitemap_of({a("/2")}));
  crawl({a()});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/1", "a.test/2"}));
  EXPECT_EQ(server.hits("/its-own.xml"), 0);
}

TEST_F(RealSites, EveryPageBehindOneCookieGateArrivesAlsoAcrossAResume) {
  server.on("/robots.txt", failure(404));
  server.on("/", page_linking(numbered_paths(40)));
  server.on("/consent", redirect("/").with("Set-Cookie", "consent=yes"));
  server.otherwise([](Exchange& exchange) {
    const LoggedRequest& request = exchange.request();
    exchange.reply(request.header("Cookie") ? html(prose_on(request.target)) : redirect("/consent"));
  });
  for (const char* first_run : {"none", "20"}) {
    discard_crawl();
    crawl({a(), "--max-pages", first_run});
    then({"resume", "--set", "scope.max_pages=none"});
    EXPECT_EQ(std::ranges::count(column(exported(output()), "outcome"), "ok"), 41) << first_run;
  }
  EXPECT_LE(server.log().size(), 2 * 90);
}

TEST_F(RealSites, APageHasChangedOnlyIfAReaderCouldTell) {
  std::atomic<int> serial = 0;
  serve([&](const std::string& target) {
    const std::string avatar = format("<img src=//{}.b.test/avatar.png><!-- {} -->", ++serial, serial.load());
    if (target == "/") return "Home" + avatar + link_to("/text") + link_to("/link");
    return avatar + (target == "/text" ? format("Version {}", serial.load())
                                       : link_to(b(format("/{}", serial.load()))));
  });
  for (const char* setting : {"store.text=true", "store.text=false"}) {
    discard_crawl();
    crawl({a()}, {setting});
    then({"recrawl"});
    EXPECT_EQ(field(page(a()), "change"), "unchanged") << setting;
    EXPECT_EQ(field(page(a("/text")), "change"), "changed") << setting;
    EXPECT_EQ(field(page(a("/link")), "change"), "changed") << setting;
  }
}

}  // namespace
}  // namespace weft::test
