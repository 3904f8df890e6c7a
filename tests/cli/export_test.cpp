#include "core/text.hpp"
#include "store/export/bulk_database.hpp"
#include "tests/support/built_crawl.hpp"

namespace weft::test {
namespace {

using Export = BuiltCrawl;

TEST_F(Export, EachTableHasItsFields) {
  page("/", {.title = "T",
             .links = {{url("/b"), "B", "next", LinkTag::link}},
             .meta = {{"robots", std::nullopt}},
             .images = {{url("/i"), "", "", 3}},
             .headings = {{2, "H"}, {3, "I"}},
             .json_ld = {R"({"a")"}})
      .content_hash = Hash128{1, 0xAB};
  skip({url("/s"), url("/"), SkipReason::robots, "Disallow: /s"});
  sitemap("/map", {"/listed"});
  const std::string crawl = build();
  EXPECT_EQ(
      weft({"export", crawl, "pages"}).out,
      R"({"url":"http://a.test/","outcome":"ok","status":200,"fetched_at":"1970-01-01T00:00:00.000Z",)"
      R"("elapsed_ms":0,"depth":0,"parent":"http://a.test/","content_type":"text/html","bytes":100,)"
      R"("truncated":false,"redirect_to":null,"title":"T","description":null,"keywords":null,"lang":null,)"
      R"("canonical":null,"noindex":false,"text":null,"content_hash":"000000000000000100000000000000ab",)"
      R"("error":null,"truncation":null,"change":null,)"
      R"("headings":[{"level":2,"text":"H"},{"level":3,"text":"I"}],"json_ld":["{\"a\""],)"
      R"("author":null,"published":null,"rendered":false})"
      "\n");
  const auto csv = [&](const char* table) { return weft({"export", crawl, table, "--format", "csv"}).out; };
  EXPECT_EQ(csv("links"), "page,url,tag,text,rel\nhttp://a.test/,http://a.test/b,link,B,next\n");
  EXPECT_EQ(csv("meta"), "page,name,content\nhttp://a.test/,robots,\n");
  EXPECT_EQ(csv("images"), "page,url,alt,title,width,height\nhttp://a.test/,http://a.test/i,\"\",,3,\n");
  EXPECT_EQ(csv("skipped"), "url,parent,reason,detail\nhttp://a.test/s,http://a.test/,robots,Disallow: /s\n");
}

TEST_F(Export, AFailureKeepsItsOutcomeAndHasNoStatus) {
  page("/", {}, 0).outcome = Outcome::dns_error;
  EXPECT_EQ(rows({"export", build(), "pages"}, {"outcome", "status", "depth"}), Strings{"dns_error null 0"});
}

TEST_F(Export, TextStaysText) {
  std::string every_control = "\u00a3\"\\";
  for (char c = 0; c < ' '; ++c) every_control += {c, '\xC2', static_cast<char>(0x80 + c), '\x7F'};
  page("/", {.meta = {{"a", every_control}, {"=1+1", "-2"}, {"@A1", "+1;=\"x\",y"}}});
  const std::string crawl = build();
  EXPECT_EQ(field(exported(crawl, "meta").at(0), "content"), every_control);
  for (const char* format : {"jsonl", "csv"}) {
    std::string out = weft({"export", crawl, "meta", "--format", format}).out;
    EXPECT_EQ(std::erase(out, '\n'), format == std::string("csv") ? 4 : 3);
    EXPECT_EQ(printable(out), out);
  }
  EXPECT_TRUE(weft({"export", crawl, "meta", "--format", "csv"})
                  .out.ends_with(",'=1+1,'-2\nhttp://a.test/,'@A1,\"'+1;=\"\"x\"\",y\"\n"));
}

TEST_F(Export, FiltersHoldAcrossShards) {
  page("/", links({"/x"}));
  page("/gone", {}, 410);
  const std::string first = build("0");
  page("http://b.test:81/", links({"/y"}), 404);
  const std::string second = build("1");
  const auto urls = [&](const Strings& words) {
    Strings command = {"export", first, second};
    command.insert(command.end(), words.begin(), words.end());
    return rows(command, {"url"});
  };
  EXPECT_EQ(urls({"pages", "--status", "4XX"}), (Strings{"/gone", "http://b.test:81/"}));
  EXPECT_EQ(urls({"pages", "--status", "200,404", "--host", "A.test"}), Strings{"/"});
  EXPECT_EQ(urls({"links", "--host", "b.test"}), Strings{"/y"});
  EXPECT_EQ(urls({"pages", "--host", "b.test:80"}), Strings{});
}

TEST_F(Export, ChangedGivesTheLatestRecrawlsDifference) {
  const auto recrawled = [&](const std::string& path, uint32_t pass, Change change) {
    Page& made = page(path);
    made.pass = pass;
    made.change = change;
  };
  page("/same");
  recrawled("/earlier", 1, Change::changed);
  recrawled("/same", 2, Change::unchanged);
  recrawled("/new", 2, Change::added);
  recrawled("/gone", 2, Change::gone);
  EXPECT_EQ(rows({"export", build(), "pages", "--changed"}, {"url", "change"}),
            (Strings{"/new new", "/gone gone"}));
}

TEST_F(Export, SqliteHoldsEveryTableAndIsNeverOverwritten) {
  page("/", {.title = "=T", .links = {{url("/b")}}, .images = {{url("/i"), ""}}});
  const Strings command = {"export", build(), "--sqlite", dir / "out.db"};
  ASSERT_EQ(weft(command).status, 0);
  EXPECT_TRUE(refuses(command, "already exists"));
  std::string found;
  BulkDatabase(dir / "out.db", "out.db")
      .prepare(
          "SELECT p.title || typeof(status) || l.url || quote(alt) FROM pages p, images, links l INDEXED BY "
          "links_page WHERE l.page = p.url")
      .for_each_row([&](Cells row) { found += std::get<std::string_view>(row[0]); });
  EXPECT_EQ(found, "=Tintegerhttp://a.test/b''");
}

TEST_F(Export, FieldsAreChosenAndOrdered) {
  page("/", {.title = "T", .text = "Some words", .links = {{url("/b"), "B"}}});
  const std::string crawl = build();
  EXPECT_EQ(weft({"export", crawl, "pages", "--fields", "markdown, status", "--fields", "main_text"}).out,
            "{\"markdown\":\"Some words\",\"status\":200,\"main_text\":\"Some words\"}\n");
  EXPECT_EQ(weft({"export", crawl, "links", "--fields", "text,url", "--format", "csv"}).out,
            "text,url\nB,http://a.test/b\n");
  EXPECT_EQ(weft({"export", crawl, "pages", "--fields", "lang", "--format", "csv"}).out, "lang\n\"\"\n");
  EXPECT_TRUE(refuses({"export", crawl, "pages", "--fields", "url,titel", "--format", "csv"},
                      "did you mean 'title'"));
  EXPECT_TRUE(refuses({"export", crawl, "meta", "--fields", "markdown"}, "page, name, content"));
  EXPECT_TRUE(refuses({"export", crawl, "pages", "--fields", "url,url"}, "twice"));
  EXPECT_TRUE(refuses({"export", crawl, "--sqlite", dir / "out.db", "--fields", "url"}, "--fields"));
}

TEST_F(Export, ItemsOfSeveralRulesShareOneTable) {
  page("/",
       {.text = "Some words",
        .items = {
            {"book", {{"title", false, {"=A\n\tB\x1b"}}, {"tags", true, {"x", "y"}}, {"order", false, {}}}},
            {"shop", {{"Title", false, {"C"}}, {"a \"b\",c", true, {}}, {"order", false, {""}}}}}});
  const std::string crawl = build();
  EXPECT_EQ(weft({"export", crawl, "items"}).out,
            R"({"page":"http://a.test/","item":"book","title":"=A\n\tB\u001b","tags":["x","y"],"order":null})"
            "\n"
            R"({"page":"http://a.test/","item":"shop","Title":"C","a \"b\",c":[],"order":""})"
            "\n");
  EXPECT_EQ(weft({"export", crawl, "items", "--format", "csv"}).out,
            "page,item,title,tags,order,Title,\"a \"\"b\"\",c\"\n"
            "http://a.test/,book,\"'=A\n\tB\uFFFD\",\"[\"\"x\"\",\"\"y\"\"]\",,,\n"
            "http://a.test/,shop,,,\"\",C,[]\n");
  EXPECT_EQ(weft({"export", crawl, "items", "--fields", "tags,item"}).out,
            "{\"tags\":[\"x\",\"y\"],\"item\":\"book\"}\n{\"tags\":null,\"item\":\"shop\"}\n");
  EXPECT_TRUE(refuses({"export", crawl, "items", "--fields", "tag"}, "did you mean 'tags'"));

  ASSERT_EQ(weft({"export", crawl, "--sqlite", dir / "out.db"}).status, 0);
  std::string found;
  BulkDatabase(dir / "out.db", "out.db")
      .prepare(
          "SELECT item || quote(tags) || quote(Title_) || quote(\"order\") || markdown FROM items JOIN "
          "documents ON url = page")
      .for_each_row([&](Cells row) { found.append(std::get<std::string_view>(row[0])) += '\n'; });
  EXPECT_EQ(found, "book'[\"x\",\"y\"]'NULLNULLSome words\nshopNULL'C'''Some words\n");
}

TEST_F(Export, AFullDiskIsAnErrorAndAClosedPipeIsNot) {
  page("/", {.text = keep(std::string(1 << 20, 'a'))});
  const std::string command = shell_quoted(weft_command({}).front()) + " export " + shell_quoted(build());
  const Finished full = run({"sh", "-c", command + " pages >/dev/full"});
  EXPECT_EQ(full.status, 1);
  EXPECT_NE(full.err.find("No space"), std::string::npos) << full;
  EXPECT_EQ(run({"sh", "-c", command + " pages | head -c1"}).err, "");
  EXPECT_EQ(
      run({"sh", "-c", "ulimit -f 100; " + command + " --sqlite out.db"}, {.directory = dir.path()}).status,
      1);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir.path()), {}), 1);
}

TEST_F(Export, AWrongCallSaysWhatIsWrong) {
  const std::string crawl = build();
  EXPECT_TRUE(refuses({"export", crawl}, "pages, links"));
  EXPECT_TRUE(refuses({"export", crawl, "page"}, "not 'page'"));
  EXPECT_TRUE(refuses({"export", dir / "none", "pages", "--format", "csv"}, "none"));
  EXPECT_TRUE(refuses({"export", crawl, crawl + "/", "pages"}, "twice"));
  EXPECT_TRUE(refuses({"export", crawl, "pages", "--status", "40"}, "4xx"));
  EXPECT_TRUE(refuses({"export", crawl, "pages", "--host", "a.test/b"}, "host name"));
  EXPECT_TRUE(refuses({"export", crawl, "skipped", "--status", "404"}, "never fetched"));
  EXPECT_TRUE(refuses({"export", crawl, "pages", "--sqlite", dir / "out.db"}, "every table"));
}

}  // namespace
}  // namespace weft::test
