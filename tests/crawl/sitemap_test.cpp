#include "tests/support/crawl_fixture.hpp"

namespace weft::test {
namespace {

std::string urlset(const Strings& urls) {
  std::string text = R"(<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">)";
  for (const std::string& url : urls) text += "<url><loc>" + url + "</loc></url>";
  return text + "</urlset>";
}

Reply typed(std::string body, std::string type = "application/xml") {
  return {.body = std::move(body), .content_type = std::move(type)};
}

class SiteMaps : public CrawlFixture {
 protected:
  SiteMaps() {
    serve_anything();
    server.on("a.test/robots.txt", plain("User-agent: *\nDisallow: /private\nSitemap: " + a("/map") + "\n"));
  }

  // The same URL in each form that sites serve it in.
  std::vector<Reply> forms() const {
    const std::string xml = urlset({a("/orphan")});
    return {typed(xml),
            typed("\n\n" + xml, "text/html"),
            typed(gzipped(xml)).with("Content-Encoding", "gzip"),
            typed(gzipped(xml), "application/x-gzip"),
            typed(gzipped(gzipped(xml)), "application/octet-stream").with("Content-Encoding", "gzip"),
            plain(a("/orphan") + "\r\n"),
            typed("<rss><channel><item><link>" + a("/orphan") + "</link></item></channel></rss>",
                  "application/rss+xml")};
  }
};

TEST_F(SiteMaps, NamedInRobotsTxtAreReadInEveryFormAndAreNotPages) {
  for (const Reply& form : forms()) {
    server.on("/map", form);
    discard_crawl();
    crawl({a()});
    EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/orphan"})) << form.head();
  }
}

TEST_F(SiteMaps, GivenAsASeedAreReadInEveryForm) {
  for (const Reply& form : forms()) {
    server.on("/seed", form);
    discard_crawl();
    crawl({a("/seed")}, {"scope.sitemaps=false"});
    EXPECT_EQ(pages(), Strings{"a.test/orphan"}) << form.head();
  }
  EXPECT_EQ(server.hits("/map"), 0);
}

TEST_F(SiteMaps, AnIndexLeadsToEachChildOnce) {
  server.on("/map", typed("<sitemapindex><sitemap><loc>" + a("/m?p=1&amp;l=en") + "</loc><loc><![CDATA[" +
                          a("/m?p=2&l=en") + "]]></loc></sitemap><sitemap><loc>" + a("/map") +
                          "</loc></sitemap></sitemapindex>"));
  server.on("/m?p=1&l=en", typed(urlset({a("/1")})));
  server.on("/m?p=2&l=en", redirect("/moved.xml"));
  server.on("/moved.xml", typed(urlset({a("/2"), a("/1")})));
  crawl({a(), "--delay", "30ms"});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/1", "a.test/2"}));
  EXPECT_EQ(server.hits("/map"), 1);
  EXPECT_EQ(audit_politeness(server.log(), {.delay = 30ms}), "");
}

TEST_F(SiteMaps, ScopeAndRobotsApplyToWhatTheyList) {
  server.on("/map", typed(urlset({a("/orphan"), a("/private"), b()})));
  crawl({a()});
  EXPECT_EQ(pages(), (Strings{"a.test/", "a.test/orphan"}));
  EXPECT_EQ(skipped(), Strings{"a.test/private robots"});
  EXPECT_EQ(targets(server.log(), "b.test"), Strings{});
}

TEST_F(SiteMaps, AreReadOnceTheirHostJoinsTheScope) {
  for (const char* route : {"a.test/robots.txt", "b.test/robots.txt"})
    server.on(route, plain("Sitemap: " + b("/map")));
  server.on("a.test/", redirect(b()));
  server.on("/map", typed(urlset({b("/orphan")})));
  crawl({a()});
  EXPECT_EQ(pages(), (Strings{"a.test/", "b.test/", "b.test/orphan"}));
  EXPECT_EQ(skipped(), Strings{});
}

TEST_F(SiteMaps, OutsideThePrefixStillListPagesInsideIt) {
  server.on("/map", typed(urlset({a("/docs/orphan"), a("/shop")})));
  crawl({a("/docs/"), "--scope", "prefix"});
  EXPECT_EQ(pages(), (Strings{"a.test/docs/", "a.test/docs/orphan"}));
}

TEST_F(SiteMaps, DoNotStretchADepthOfZero) {
  server.on("/map", typed(urlset({a("/orphan")})));
  crawl({a(), "--depth", "0"});
  EXPECT_EQ(pages(), Strings{"a.test/"});
}

TEST_F(SiteMaps, ThatAreMissingHarmNothing) {
  server.on("/map", failure(404));
  crawl({a()});
  EXPECT_EQ(server.hits("/map"), 1);
  EXPECT_EQ(pages(), Strings{"a.test/"});
}

TEST_F(SiteMaps, ASeedNamedAsAnArchiveIsNotTakenForOne) {
  server.on("/backup.tar.gz", typed(gzipped("files"), "application/gzip"));
  crawl({a("/backup.tar.gz")});
  EXPECT_EQ(field(page(a("/backup.tar.gz")), "bytes"), "null");
}

}  // namespace
}  // namespace weft::test
