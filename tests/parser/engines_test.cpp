// The fast engine beside Gumbo, on markup that nobody here wrote and on generated markup.

#include <set>
#include <utility>

#include "tests/parser/parsed_page.hpp"
#include "tests/support/paths.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_in(const fs::path& directory, std::string_view extension) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
    if (entry.path().extension() == extension && entry.is_regular_file()) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

// What a crawl depends on, whatever the order.
std::multiset<std::string> essentials(const ParsedPage& page) {
  std::multiset<std::string> facts{"title " + std::string(page.content.title),
                                   "lang " + std::string(page.content.lang)};
  for (const std::string& meta : page.meta()) facts.insert("meta " + meta);
  for (const Link& link : page.content.links) facts.insert("link " + std::string(link.url));
  for (const Image& image : page.content.images) facts.insert("image " + std::string(image.url));
  return facts;
}

struct BothReadings {
  explicit BothReadings(std::string_view html)
      : fast(html, {.requisites = true, .media = true, .link_details = true}, "text/html; charset=utf-8"),
        gumbo(html, {.engine = ParserEngine::gumbo, .requisites = true, .media = true, .link_details = true},
              "text/html; charset=utf-8") {}

  bool same_essentials() const { return essentials(fast) == essentials(gumbo); }
  // Gumbo mends misnested markup as a browser does, so its outline can have other nodes. It also drops
  // some tags, such as a form inside a form, and their ids with them.
  bool same_content() const {
    Content with_same_outline = gumbo.content;
    with_same_outline.outline = fast.content.outline;
    const std::vector<std::string_view>& ids = fast.content.link_details.ids;
    const std::set known(ids.begin(), ids.end());
    for (const std::string_view id : std::exchange(with_same_outline.link_details.ids, ids)) {
      // Unlike a browser, it replaces control characters.
      if (!known.contains(id) && id.find("\uFFFD") == std::string_view::npos) return false;
    }
    return fast.content == with_same_outline;
  }

  ParsedPage fast;
  ParsedPage gumbo;
};

// A probe after each input shows where its tokenizer state and its base URL were left.
TEST(Engines, AgreeOnHtml5libTreeConstructionInputs) {
  const fs::path directory = data_dir() / "html5lib/tree-construction";
  REQUIRE_DATA(directory);
  size_t inputs = 0;
  size_t dropped_in_select = 0;
  for (const fs::path& file : files_in(directory, ".dat")) {
    for (const auto& [html, error] : html5lib_inputs(read_file(file), "#errors")) {
      ++inputs;
      EXPECT_TRUE(BothReadings(html).same_essentials()) << html;
      if (BothReadings(html + "<a href=probe>").same_essentials()) continue;
      ++dropped_in_select;
      EXPECT_NE(html.find("<select>"), std::string::npos) << html;
    }
  }
  EXPECT_EQ(inputs, 1792U);
  EXPECT_LE(dropped_in_select, 32U);
}

TEST(Engines, GiveIdenticalContentOnSavedPages) {
  const fs::path directory = data_dir() / "readability-pages";
  REQUIRE_DATA(directory);
  const std::vector<fs::path> files = files_in(directory, ".html");
  EXPECT_EQ(files.size(), 94U);
  for (const fs::path& file : files) {
    const BothReadings page(read_file(file));
    EXPECT_EQ(page.fast.report.fallback, "") << file;
    EXPECT_EQ(page.gumbo.report.limit, "") << file;
    EXPECT_TRUE(page.same_content()) << file;
  }
}

// Every tenth page, or all of them if WEFT_TEST_ALL_PAGES is set.
TEST(Engines, GiveIdenticalContentOnDocumentationPages) {
  const size_t step = std::getenv("WEFT_TEST_ALL_PAGES") != nullptr ? 1 : 10;
  for (const fs::path directory : {"/usr/share/doc/python3.11/html", "/usr/share/doc/postgresql-doc-15/html",
                                   "/usr/share/cppreference/doc/html"}) {
    REQUIRE_DATA(directory);
    const std::vector<fs::path> files = files_in(directory, ".html");
    for (size_t i = 0; i < files.size(); i += step) {
      const BothReadings page(read_file(files[i]));
      EXPECT_EQ(page.fast.report.fallback, "") << files[i];
      EXPECT_EQ(page.gumbo.report.limit, "") << files[i];
      EXPECT_TRUE(page.same_content()) << files[i];
    }
  }
}

// Leaves out what docs/html.md lists as known differences: select, a stray "</p>", and <g> outside SVG.
TEST(Engines, AgreeOnGeneratedMarkup) {
  // clang-format off
  const std::vector<std::string_view> pieces = {
      "<a href=1>", "<A HREF='2&amp;'>", "</a>", "<img src=3>", "<image src=\"4>\">", "<area href=5>",
      "<link href=6>", "<meta name=a content=b>", "<base href=/d/>", "<p>", "<p>text</p>", "<div>", "</div>",
      "<b>", "</b>", "<li>", "<h1>", "</h1>", "<br>", "<table>", "<tr>", "<td>", "</td>", "</table>",
      "<script>", "</script>", "<style>", "</style>", "<textarea>", "</textarea>", "<iframe src=7>",
      "</iframe>", "<noscript>", "</noscript>", "<template>", "</template>", "<svg>", "</svg>", "<svg><g>",
      "</g>", "<path/>", "<svg><foreignObject>", "</foreignObject>", "<math>", "<math><mi>", "</math>",
      "<![CDATA[", "]]>", "<!--", "-->", "<", ">", "\"", "text ", "&lt;", "</body>", "<frameset>",
      "<frame src=8>", "<title>t</title>", "<html lang=en>"};
  // clang-format on
  for (unsigned seed = 0; seed < 10000; ++seed) {
    std::mt19937 random(seed);
    const std::string html = random_mix(random, pieces, 16) + std::string(32, ' ');
    EXPECT_TRUE(BothReadings(html).same_essentials()) << "seed " << seed << ": " << html;
  }
}

}  // namespace
}  // namespace weft::test
