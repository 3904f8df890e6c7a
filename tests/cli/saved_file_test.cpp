#include "tests/support/built_crawl.hpp"

namespace weft::test {
namespace {

using SavedFile = BuiltCrawl;

TEST_F(SavedFile, ParsePrintsOneObjectWithTheExportsFields) {
  const Finished result =
      weft({"parse", "-", "--url", "http://a.test/d/", "--content-type", "text/html; charset=latin1"},
           {.input = "<title>caf\xE9</title><a href=b>B</a><a href=c>C</a><img src=i>"});
  const Row all = parse_json_lines(result.out).at(0);
  EXPECT_EQ(field(all.at("page").as_object(), "title"), "caf\u00e9");
  EXPECT_EQ(field(all.at("page").as_object(), "fetched_at"), "null");
  EXPECT_EQ(field(all.at("links").at(1).as_object(), "url"), "http://a.test/d/c");
  EXPECT_EQ(field(all.at("images").at(0).as_object(), "alt"), "null");
  EXPECT_EQ(field(all, "meta"), "[]");
}

TEST_F(SavedFile, ParseRefusesWhatItCannotRead) {
  write_file(dir / "big", std::string(2049, 'a'));
  EXPECT_TRUE(refuses({"parse", dir / "big", "--url", "a.test", "--set", "fetch.max_body=2KiB"},
                      "fetch.max_body", 1));
  EXPECT_TRUE(refuses({"parse", dir / "none", "--url", "a.test"}, "No such file"));
  EXPECT_TRUE(refuses({"parse", dir.path(), "--url", "a.test"}, "directory"));
  EXPECT_TRUE(refuses({"parse", dir / "big", "--url", "ftp://a.test/"}, "ftp"));
}

TEST_F(SavedFile, RobotsPrintsTheVerdictAndThenTheRule) {
  const Launch file{.input = "User-agent: mybot\r\nDisallow: /a\r\nCrawl-delay: 1.5\r\n"};
  EXPECT_EQ(weft({"robots", "-", "http://a.test/a", "--agent", "MyBot"}, file).out,
            "disallowed\nline 2: Disallow: /a\nCrawl-delay: 1.5\n");
  EXPECT_EQ(weft({"robots", "-", "/a"}, file).out, "allowed\nno rule matches\n");
}

}  // namespace
}  // namespace weft::test
