#include <csignal>

#include "tests/extract/shop.hpp"

namespace weft::test {
namespace {

using Reparse = Shop;

TEST_F(Reparse, AppliesNewRulesWithNoRequestAndKeepsTheFetchFacts) {
  Reply packed = product("Teapot", "15").with("Content-Encoding", "gzip").with("X-Robots-Tag", "noindex");
  packed.body = gzipped(packed.body);
  server.on("/p/2", packed.with("Refresh", "5; url=/p/1"));
  crawl({a(), "--warc"}, {names});
  on_crawl("recrawl");  // The latest captures are now revisits.
  const Rows before = exported(output());
  const size_t requests = server.log().size();

  const std::string rules =
      saved("rules.toml", "seeds = ['b.test']\noutput = 'other'\n" +
                              rule_with("value='article::attr(data-price)', stock='.stock'") +
                              "\n[politeness]\ndelay = '1h'\n");
  const std::string summary = on_crawl("reparse", {"-c", rules}).err;
  EXPECT_TRUE(mentions(summary, "3 read, 2 of them with a new result"));
  EXPECT_TRUE(mentions(summary, "The field `stock` of the rule `products` never matched"));
  EXPECT_EQ(items("value"), (Strings{"15", "20"}));
  for (const Row& row : before) EXPECT_TRUE(page(field(row, "url")) == row) << field(row, "url");
  EXPECT_TRUE(mentions(on_crawl("reparse").err, "3 read, 0 of them"));
  on_crawl("resume");
  on_crawl("verify");
  EXPECT_EQ(server.log().size(), requests);

  serve_validated("/p/2", product("Teapot", "12"));
  on_crawl("recrawl");
  EXPECT_TRUE(was_conditional("/p/1"));
  EXPECT_EQ(items("value"), (Strings{"12", "20"}));
}

TEST_F(Reparse, BringsBackTextForExportsAndSearch) {
  crawl({a(), "--warc"}, {"store.text=false"});
  EXPECT_EQ(found_by("kettle").size(), 0U);
  on_crawl("reparse", {"--set", "store.text=true"});
  EXPECT_EQ(field(page(a("/p/1")), "text"), "Kettle");
  EXPECT_EQ(column(found_by("kettle"), "url"), Strings{a("/p/1")});
}

TEST_F(Reparse, GivesStructureToACrawlOfTheFirstRelease) {
  const std::string sample = source_dir() / "tests/formats/version-1/archived.tar.gz";
  ASSERT_EQ(run({"tar", "-xzf", sample, "-C", directory.path()}).status, 0);
  const auto markdown = [&] {
    return field(row_for(parse_json_lines(on_crawl("export", {"pages", "--fields", "url,markdown"}).out),
                         "http://a.test/"),
                 "markdown");
  };
  EXPECT_FALSE(mentions(markdown(), "# Looms"));
  on_crawl("reparse");
  EXPECT_TRUE(mentions(markdown(), "# Looms"));
  on_crawl("verify");
}

TEST_F(Reparse, CountsThePagesWithoutABodyAndLeavesThemToARecrawl) {
  crawl({a(), "--max-pages", "2"}, {names});
  const std::string settings = read_file(output() + "/settings.toml");
  EXPECT_TRUE(mentions(on_crawl("reparse", {"--set", prices}, 2).err, "has no archive"));
  EXPECT_EQ(read_file(output() + "/settings.toml"), settings);

  on_crawl("resume", {"--set", "store.warc=true", "--max-pages", "9"});
  EXPECT_TRUE(mentions(on_crawl("reparse", {"--set", prices}).err, "2 pages had no archived body"));
  EXPECT_EQ(items("value"), (Strings{"15", "Kettle"}));
  on_crawl("recrawl");
  EXPECT_EQ(items("value"), (Strings{"15", "20"}));
}

TEST_F(Reparse, AKillLeavesEachPageWholeAndTheSameCommandFinishes) {
  Strings targets;
  for (int i = 0; i < 300; ++i) {
    targets.push_back("/p/" + std::to_string(i));
    server.on(targets.back(), product("Kettle", "20"));
  }
  server.on("/z.pdf", typed("application/pdf", pdf_showing("Last")));
  server.on("/", page_linking(targets));
  crawl({a(), "--warc"}, {names, "scope.cut_traps=false"});
  // One run's parser threads may archive in any order, so the PDF gets a run of its own.
  on_crawl("add", {a("/z.pdf")});
  on_crawl("resume");

  // The first batch is committed, and the second waits for its PDF.
  std::filesystem::permissions(saved("bin/pdftotext", "#!/bin/sh\nexec sleep 100\n"),
                               std::filesystem::perms::owner_all);
  const Strings arguments = {"--set", prices, "--set", "parser.pdf=true"};
  Strings command = weft_command({"reparse", output()});
  command.insert(command.end(), arguments.begin(), arguments.end());
  Process reparser(command, {.environment = {{"PATH", directory / "bin"}}});
  ASSERT_TRUE(eventually([&] { return items("value").front() == "20"; }));
  reparser.signal(SIGKILL);
  reparser.wait();
  const Strings mixed = items("value");
  EXPECT_EQ(mixed.size(), 300U);
  EXPECT_EQ(mixed.back(), "Kettle");
  on_crawl("verify");

  EXPECT_TRUE(mentions(on_crawl("reparse", arguments).err, "300 (300 products)"));
  EXPECT_EQ(items("value"), Strings(300, "20"));
}

TEST_F(Reparse, GoesOnPastDamageToTheArchive) {
  server.on("/p/1", html("<h1>Kettle</h1><!--" + random_bytes(20'000)));
  crawl({a(), "--warc"});
  for (const auto& entry : std::filesystem::directory_iterator(output() + "/warc")) {
    std::string bytes = read_file(entry.path());
    if (entry.path().extension() == ".gz") write_file(entry.path(), bytes.replace(10'000, 4, "harm"));
  }
  const std::string summary = on_crawl("reparse", {"--set", names}, 1).err;
  EXPECT_TRUE(mentions(summary, "damaged"));
  EXPECT_TRUE(mentions(summary, "1 page had no archived body"));
  EXPECT_EQ(items("value"), Strings{"Teapot"});
}

}  // namespace
}  // namespace weft::test
