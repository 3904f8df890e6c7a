// Sites that are built with the real React and Vue, served by nginx.

#include "tests/render/render_fixture.hpp"
#include "tests/support/nginx.hpp"

namespace weft::test {
namespace {

class Frameworks : public RenderFixture {
 protected:
  static constexpr int articles = 6;

  void install(const std::string& name, const Strings& packaged) {
    const std::filesystem::path sites = source_dir() / "tests/render/sites";
    write_file(nginx.root() / "index.html", read_file(sites / (name + ".html")));
    for (const std::string& file : {name + "_site.js", std::string("site.css")})
      write_file(nginx.root() / file, read_file(sites / file));
    for (const std::filesystem::path file : packaged)
      write_file(nginx.root() / file.filename(), read_file(source_dir() / "node_modules" / file));
    for (int number = 0; number < articles; ++number) {
      const std::string n = std::to_string(number);
      write_file(nginx.root() / "api" / (n + ".json"),
                 R"({"title": "Note )" + n + R"(", "related": [)" +
                     std::to_string(number % (articles - 1) + 1) + R"(], "paragraphs": [")" +
                     repeated("Heron" + n + " stood in the shallows. ", 20) + "\"]}");
    }
  }

  void expect_all_documents() {
    const Rows documents = exported(output(), "documents");
    EXPECT_EQ(column(documents, "title"),
              (Strings{"Note 0", "Note 1", "Note 2", "Note 3", "Note 4", "Note 5"}));
    for (const Row& document : documents)
      EXPECT_TRUE(mentions(field(document, "markdown"), "Heron" + field(document, "title").substr(5)));
  }

  Nginx nginx{
      {.servers = "server { @LISTEN@ root @ROOT@; types { text/html html; text/css css; text/javascript js; }"
                  "location /articles/ { try_files /index.html =404; } }"}};
};

TEST_F(Frameworks, AReactSiteIsCrawledWholeAndItsScriptsAreFetchedOnce) {
  install("react", {"react/umd/react.production.min.js", "react-dom/umd/react-dom.production.min.js"});
  render({nginx.url()}, {"render.mode=auto", "render.tabs=2"});
  expect_all_documents();
  EXPECT_EQ(column(exported(output()), "rendered"), Strings(articles, "true"));
  EXPECT_FALSE(mentions(text_of(nginx.url()), "needs JavaScript"));
  EXPECT_TRUE(mentions(weft({"search", output(), "Heron4"}).out, nginx.url("/articles/4")));
  nginx.stop();
  for (const char* file : {"/react-dom.production.min.js", "/react_site.js", "/site.css"})
    EXPECT_EQ(requests_for(nginx.log(), file).size(), 1) << file;
}

TEST_F(Frameworks, EachRouteOfAVueSiteIsAPage) {
  install("vue", {"vue/dist/vue.global.prod.js", "vue-router/dist/vue-router.global.prod.js"});
  render({nginx.url()}, {"render.mode=auto"});
  expect_all_documents();
  EXPECT_EQ(field(page(nginx.url()), "redirect_to"), nginx.url("/#/articles/0"));
  EXPECT_EQ(field(page(nginx.url("/#/articles/3")), "title"), "Note 3");
  EXPECT_TRUE(mentions(weft({"why", output(), nginx.url("/#/articles/3")}).out, "/#/articles/2"));
}

TEST_F(Frameworks, TheSummaryOfAPlainCrawlLeadsToAWholeOne) {
  install("react", {"react/umd/react.production.min.js", "react-dom/umd/react-dom.production.min.js"});
  const Finished plain_crawl = crawl({nginx.url()});
  EXPECT_TRUE(mentions(plain_crawl.out + plain_crawl.err, "--render auto"));
  EXPECT_EQ(field(page(nginx.url()), "rendered"), "false");
  ASSERT_EQ(weft({"resume", output(), "--render", "auto"}).status, 0);
  expect_all_documents();
}

}  // namespace
}  // namespace weft::test
