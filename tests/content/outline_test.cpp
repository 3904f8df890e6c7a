#include "content/outline.hpp"

#include <random>

#include "content/outline_writer.hpp"
#include "core/wire.hpp"
#include "tests/content/read_page.hpp"
#include "tests/support/paths.hpp"

namespace weft::test {
namespace {

TEST(Outline, KnowsTheEndTagsThatMayBeLeftOut) {
  EXPECT_EQ(markdown_of("<p><b>a<p>b<h2>c<h3>d</h2><dl><dt hidden>e<dd>f</dl><ul><li hidden>g<li>h</ul>"),
            "**a**\n\nb\n\n## c\n\n### d\n\nf\n\n- h");
}

TEST(Outline, AMisnestedLinkDoesNotTakeInTheRestOfThePage) {
  EXPECT_EQ(markdown_of("<div><a href=/><div>logo</a></div><p>text</div>"), "logo\n\ntext");
}

// A page can choose a class with any hash.
TEST(Outline, KeepsNamesWhoseHashIsZero) {
  content::NodeStart node({.names = "chosen"});
  node.names_hash = 0;
  content::OutlineWriter writer;
  writer.clear();
  writer.start(node, 0);
  writer.end(1);
  content::Outline outline;
  outline.decode(writer.finish(0, 1, {}, {}), 1);
  EXPECT_EQ(outline.nodes.at(1).names, "chosen");
}

TEST(Outline, KeepsAllTextPastItsDepthLimit) {
  ReadPage page(repeated("<div class=a>", 600) + "<p>one<p>two", {.whole = true});
  EXPECT_EQ(page.content.text(), "one\ntwo");
}

TEST(Outline, EveryWordIsMainContentOrOtherText) {
  // clang-format off
  const std::vector<std::string_view> pieces = {
      "<p>", "</p>", "<div class=a>", "<div hidden>", "</div>", "<nav>", "</nav>", "<span id=b>", "</span>", "<a href=1>", "</a>",
      "<pre>", "</pre>", "<code>", "</code>", "<br>", "<hr>", "<table>", "<tr>", "<td>", "</td>", "<caption>", "</table>", "<li>", "<h1>", "</h1>",
      "<svg>", "</svg>", "<desc>", "<foreignObject>", "<math>", "<template>", "</template>", "<textarea>", "</textarea>", "<select>", "<form>",
      "</form>", "<x-y>", "</x-y>", "<img src=2>", "<time datetime=3>", " ", "\n  ", "w", "w", "w", "é"};
  // clang-format on
  const auto letters = [](std::string_view text) {
    return std::ranges::count(text, 'w') + std::ranges::count(text, '\xC3');
  };
  for (unsigned seed = 0; seed < 4000; ++seed) {
    std::mt19937 random(seed);
    std::string html;
    for (size_t count = random() % 30; count > 0; --count) html += pieces[random() % pieces.size()];
    ReadPage page(html, {.engine = seed % 4 == 0 ? ParserEngine::gumbo : ParserEngine::fast});
    ASSERT_EQ(letters(page.content.text()) + letters(page.content.other_text()),
              letters(page.page.content.text))
        << "seed " << seed << ": " << html;
  }
}

TEST(Outline, ADamagedOneIsRefusedOrStaysWithinThePage) {
  const ReadPage sound(
      "<h1 class=a>T</h1><ul><li><a href=1>b <img src=2></a></ul><pre> c\n d</pre><table><tr><td "
      "colspan=2>e<td>f</table>");
  size_t refused = 0;
  MainContent content;
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::mt19937 random(seed);
    std::string outline(sound.page.content.outline);
    outline[random() % outline.size()] = static_cast<char>(random());
    Page page = sound.page;
    page.content.outline = outline;
    try {
      content.read(page);
      EXPECT_LT(content.markdown().size() + content.text().size() + content.other_text().size(), 500U);
    } catch (const wire::Malformed&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000U);
}

TEST(Outline, BothEnginesGiveTheSameMarkdownOnNearlyAllSavedPages) {
  const std::filesystem::path directory = data_dir() / "readability-pages";
  REQUIRE_DATA(directory);
  size_t same = 0;
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    if (entry.path().extension() != ".html") continue;
    ReadPage fast(read_file(entry.path()));
    ReadPage gumbo(read_file(entry.path()), {.engine = ParserEngine::gumbo});
    EXPECT_GT(fast.content.text().size(), 100U) << entry.path();
    same += fast.content.markdown() == gumbo.content.markdown() ? 1 : 0;
  }
  EXPECT_GE(same, 94U);
}

}  // namespace
}  // namespace weft::test
