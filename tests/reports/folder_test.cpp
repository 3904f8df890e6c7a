// A folder as the seed of an audit or a crawl.

#include <sys/stat.h>

#include "tests/reports/audit_fixture.hpp"

namespace weft::test {
namespace {

class FolderSeed : public AuditFixture {
 protected:
  void put(const std::string& name, std::string_view bytes) const { write_file(site / name, bytes); }
  std::string everything_stored() const { return weft({"export", output(), "pages"}).out; }

  const std::filesystem::path site = directory / "site";
};

TEST_F(FolderSeed, IsReadAsAStaticServerWouldServeIt) {
  put("index.html", page_linking({"docs", "docs/index.html#intro", "/docs/#gone", "a%20b&c.HTML?x=1", "Docs/",
                                  "empty/", "logout.html", "é.txt"})
                        .body);
  put("docs/index.html", "<title>Docs</title><h1 id=intro>Docs</h1><link rel=stylesheet href=../s.css>");
  put("s.css", "a { background: url(lost.png) }");
  put("a b&c.HTML", "");
  put("é.txt", "");
  put("logout.html", "");
  put("empty/notes.txt", "");
  put("unlinked.html", "<a href=nothing.html>x</a>");
  put(".hidden/a.html", "<a href=unseen.html>x</a>");
  put("robots.txt", "User-agent: *\nDisallow: /");
  const Finished result = audit({site, "--delay", "1h"}, 1);
  EXPECT_TRUE(mentions(result.out, "site/nothing.html  404 Not Found\n    on site/unlinked.html"));
  EXPECT_EQ(found("broken", {"url", "page"}), (Strings{"/Docs/ /", "/docs/#gone /", "/empty/ /",
                                                       "/lost.png /s.css", "/nothing.html /unlinked.html"}));
  EXPECT_EQ(found("unchecked", {"url"}), Strings{});
  EXPECT_EQ(found("redirects", {"url"}), Strings{"/docs"});
  EXPECT_EQ(found("orphans", {"url"}), (Strings{"/a%20b&c.HTML", "/unlinked.html"}));
}

TEST_F(FolderSeed, NothingOutsideItIsRead) {
  put("../site-private/index.html", "<title>SECRET</title>");
  put("real.html", "<title>Inside</title>");
  put("index.html", page_linking({"../site-private/", "%2e%2e/site-private/",
                                  "..%2fsite-private%2findex.html", "..%5csite-private", "real.html%00",
                                  "out.html", "out/index.html", "pipe.html", "loop.html", "in.html"})
                        .body);
  create_symlink(directory / "site-private/index.html", site / "out.html");
  create_symlink("../site-private", site / "out");
  create_symlink("loop.html", site / "loop.html");
  create_symlink(site / "real.html", site / "in.html");
  ASSERT_EQ(mkfifo((site / "pipe.html").c_str(), 0600), 0);
  audit({site}, 1);
  EXPECT_FALSE(mentions(everything_stored(), "SECRET"));
  EXPECT_EQ(field(page("http://site.folder.invalid/in.html"), "title"), "Inside");
  EXPECT_EQ(found("unchecked", {"url", "reason"}),
            (Strings{"/out.html outside_folder", "/out/index.html outside_folder"}));
  EXPECT_EQ(found("broken", {"url"}).size(), 6);
}

TEST_F(FolderSeed, APageOnTheWebCannotLeadIntoIt) {
  const std::string secret = "http://site.folder.invalid/.secret.html";
  put(".secret.html", "<title>SECRET</title>");
  put(".rules.txt", "User-agent: *\nDisallow: /");
  put("index.html", page_linking({a(), b()}).body);
  server.on("a.test/",
            html("<a href=" + secret + ">x</a><iframe src=" + secret + "?1></iframe><a href=/away>y</a>"));
  server.on("/away", redirect(secret + "?2"));
  server.on("a.test/robots.txt", plain("Sitemap: " + secret + "?3"));
  server.on("b.test/robots.txt", redirect("http://site.folder.invalid/.rules.txt"));
  crawl({site, "--scope", "any"});
  EXPECT_FALSE(mentions(everything_stored(), "SECRET"));
  EXPECT_EQ(skipped(),
            (Strings{"b.test/ robots_unavailable", "site.folder.invalid/.secret.html private_address",
                     "site.folder.invalid/.secret.html?1 private_address",
                     "site.folder.invalid/.secret.html?2 private_address",
                     "site.folder.invalid/.secret.html?3 private_address"}));
}

TEST_F(FolderSeed, AHomePageThatForwardsDoesNotTakeTheCrawlToTheWeb) {
  put("index.html", "<meta http-equiv=refresh content='0;url=" + a() + "'>");
  crawl({site});
  EXPECT_TRUE(server.log().empty());
}

TEST_F(FolderSeed, ItsCrawlResumesAndARecrawlFindsWhatIsNew) {
  for (const char* name : {"a.html", "b.html", "c/index.htm"}) put(name, name);
  crawl({site.string() + "/", "--max-pages", "1", "--warc"});
  EXPECT_EQ(pages().size(), 1);
  ASSERT_EQ(weft({"resume", output(), "--max-pages", "100"}).status, 0);
  EXPECT_EQ(pages(),
            (Strings{"site.folder.invalid/a.html", "site.folder.invalid/b.html", "site.folder.invalid/c/"}));
  EXPECT_EQ(weft({"cat", output(), "http://site.folder.invalid/b.html"}).out, "b.html");

  put("b.html", "changed");
  put("d.html", "new");
  ASSERT_EQ(weft({"recrawl", output()}).status, 0);
  EXPECT_EQ(column(exported(output()), "change"), (Strings{"changed", "new", "unchanged", "unchanged"}));

  remove_all(site);
  const Finished gone = weft({"recrawl", output()});
  EXPECT_EQ(gone.status, 2);
  EXPECT_TRUE(mentions(gone.err, "can't read the folder"));
}

TEST_F(FolderSeed, AConfigCanNameItAndTwoMayShareAName) {
  put("index.html", "one");
  put("../other/site/index.html", "two");
  write_file(directory / "weft.toml", "seeds = ['site', './other/site']");
  ASSERT_EQ(weft({"crawl", "-c", directory / "weft.toml", "-o", output()}).status, 0);
  EXPECT_EQ(pages(), (Strings{"site-2.folder.invalid/", "site.folder.invalid/"}));
}

TEST_F(FolderSeed, OneThatIsMissingOrHasNoPagesIsRefused) {
  EXPECT_TRUE(mentions(audit({site}, 2).err, "no such folder"));
  put("notes.txt", "");
  EXPECT_TRUE(mentions(audit({site}, 2).err, "holds no HTML file"));
  EXPECT_FALSE(exists(std::filesystem::path(output())));
}

}  // namespace
}  // namespace weft::test
