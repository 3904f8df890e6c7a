#include <boost/json/parse.hpp>

#include "tests/archive/awkward_replies.hpp"
#include "tests/archive/wacz_file.hpp"
#include "tests/support/crawl_fixture.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

class Wacz : public CrawlFixture {
 protected:
  Wacz() {
    server.on("a.test/", html("<title>A \"quoted\" home</title><p>Words<img src=/i.png>" +
                              page_linking({"/1", "/moved", "/missing", "/photo.png"}).body));
    server.on("/1", html("<p>No title"));
    server.on("/moved", redirect("/1"));
    server.on("/robots.txt", plain("User-agent: *\nDisallow: /private\n"));
    for (const char* target : {"/i.png", "/photo.png"})
      server.on(target, Reply{.body = "x", .content_type = "image/png"});
  }

  static Strings urls_in_index(const WaczFile& file) {
    Strings urls;
    for (const WaczFile::IndexLine& line : file.index()) urls.push_back(field(line.fields, "url"));
    return urls;
  }

  fs::path first_warc() const {
    for (const auto& entry : fs::directory_iterator(directory / "crawl/warc")) {
      if (entry.path().string().ends_with("00000.warc.gz")) return entry.path();
    }
    throw std::runtime_error("there is no WARC file");
  }
};

TEST_F(Wacz, ListsPagesWithTheirTitlesAndTextAndIndexesEveryCapture) {
  crawl({a(), "--warc"});
  const WaczFile file({output()});
  EXPECT_TRUE(mentions(file.messages(), "holds 2 pages and 7 captures"));
  const Rows pages = file.pages();
  EXPECT_EQ(column(pages, "url"), (Strings{a(), a("/1")}));
  EXPECT_EQ(field(row_for(pages, a()), "title"), "A \"quoted\" home");
  EXPECT_EQ(field(row_for(pages, a("/1")), "text"), "No title");
  EXPECT_EQ(field(row_for(pages, a("/1")), "ts"), field(page(a("/1")), "fetched_at"));
  EXPECT_EQ(field(boost::json::parse(file.read("datapackage.json")).as_object(), "mainPageUrl"), a());
  EXPECT_EQ(urls_in_index(file), (Strings{a(), a("/1"), a("/i.png"), a("/missing"), a("/moved"),
                                          a("/photo.png"), a("/robots.txt")}));
  for (const WaczFile::IndexLine& line : file.index()) {
    EXPECT_EQ(line.time.size(), 14);
    EXPECT_TRUE(mentions(file.record_at(line), "\r\n\r\nHTTP/1.1 " + field(line.fields, "status")));
  }
}

TEST_F(Wacz, ABodyInZstdAndItsRevisitGetStandInsWithOneDigest) {
  server.on("a.test/", in_zstd(html("Plain to see")));
  crawl({a(), "--warc"});
  ASSERT_EQ(weft({"recrawl", output()}).status, 0);
  const WaczFile file({output()});
  const auto lines = file.index();
  EXPECT_TRUE(mentions(file.record_at(lines.at(0)), "\r\n\r\nPlain to see"));
  EXPECT_EQ(field(lines.at(1).fields, "mime"), "warc/revisit");
  EXPECT_EQ(field(lines.at(1).fields, "digest"), field(lines.at(0).fields, "digest"));
}

TEST_F(Wacz, JoinsSeveralDirectories) {
  server.on("b.test/", html("Other"));
  crawl({a(), b(), "--warc"});
  const std::string shards = directory / "shards";
  ASSERT_EQ(
      weft({"rebuild", output(), "-o", shards, "--shards", "5", "--set", "cluster.url=redis://127.0.0.1:1"})
          .status,
      0);
  const WaczFile joined({shards + "/0", shards + "/1", shards + "/2", shards + "/3", shards + "/4"});
  const WaczFile whole({output()});
  EXPECT_EQ(urls_in_index(joined), urls_in_index(whole));
  EXPECT_EQ(column(joined.pages(), "url"), (Strings{a(), a("/1"), b()}));
}

TEST_F(Wacz, TakesWhatARunningCrawlHasCommitted) {
  server.on("/1", [](Exchange& exchange) { exchange.hang(); });
  Process crawler(crawl_command({a(), "--warc"}, {"fetch.timeout=10m"}));
  ASSERT_TRUE(eventually([&] { return status("pages") == "2"; }));
  const WaczFile file({output()});
  EXPECT_EQ(urls_in_index(file), (Strings{a(), a("/i.png"), a("/robots.txt")}));
}

TEST_F(Wacz, LeavesOutRevisitsAndPagesWhoseBodiesHaveBeenMovedAway) {
  crawl({a(), "--warc"});
  server.on("/1", html("Changed"));
  ASSERT_EQ(weft({"recrawl", output()}).status, 0);
  const fs::path moved = first_warc();
  fs::remove(moved);
  fs::remove(fs::path(moved).replace_extension().replace_extension(".cdxj"));
  const WaczFile file({output()});
  EXPECT_TRUE(mentions(file.messages(), "It lacks 1 page"));
  EXPECT_EQ(column(file.pages(), "url"), Strings{a("/1")});
  EXPECT_EQ(urls_in_index(file), (Strings{a("/1"), a("/missing"), a("/moved"), a("/robots.txt")}));
}

TEST_F(Wacz, PassesOverDamageAndSaysSo) {
  crawl({a(), "--warc"});
  const Row place = WaczFile({output()}).index().at(1).fields;
  std::string bytes = read_file(first_warc());
  bytes.at(std::stoull(field(place, "offset")) + 100) ^= 1;
  write_file(first_warc(), bytes);
  const WaczFile file({output()}, 1);
  EXPECT_TRUE(mentions(file.messages(), "damaged"));
  EXPECT_EQ(column(file.pages(), "url"), Strings{a()});
  EXPECT_EQ(file.index().size(), 6);
}

TEST_F(Wacz, RefusesWhatItCannotDoAndWritesNothing) {
  crawl({a()});
  const std::string file = directory / "out.wacz";
  const auto expect_refusal = [&](Strings arguments, std::string_view words) {
    arguments.insert(arguments.begin(), {"export", output()});
    const Finished finished = weft(arguments);
    EXPECT_EQ(finished.status, 2) << finished;
    EXPECT_TRUE(mentions(finished.err, words));
  };
  expect_refusal({"--wacz", file}, "has no archive");
  ASSERT_EQ(weft({"recrawl", output(), "--warc"}).status, 0);
  expect_refusal({"pages", "--wacz", file}, "takes no TABLE");
  expect_refusal({"--wacz", file, "--host", "a.test"}, "does not take --host");
  expect_refusal({"--wacz", file + ".zip"}, "ends in .wacz");
  EXPECT_FALSE(fs::exists(file));
  write_file(file, "mine");
  expect_refusal({"--wacz", file}, "already exists");
  EXPECT_EQ(read_file(file), "mine");
}

}  // namespace
}  // namespace weft::test
