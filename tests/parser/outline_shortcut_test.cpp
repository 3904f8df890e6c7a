// The fast engine knows most start tags from a cache, and adds them to the outline without the checks for
// elements that they might end. A parser that looks for ids reads every tag in full, so it is the oracle.

#include <fmt/core.h>

#include "tests/parser/parsed_page.hpp"

namespace weft::html {
namespace {

class OutlineShortcut : public testing::Test {
 protected:
  testing::AssertionResult agree(const std::string& page) {
    const Url url = Url::parse("http://a.test/").value();
    Content quick;
    Content careful;
    quick_.parse(page, url, "text/html", quick);
    careful_.parse(page, url, "text/html", careful);
    if (quick.outline == careful.outline && quick.text == careful.text && quick.links == careful.links &&
        quick.headings == careful.headings)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << page.substr(0, 4000);
  }

 private:
  PageParser quick_{{}};
  PageParser careful_{{.link_details = true}};
};

TEST_F(OutlineShortcut, ChangesNothingInAnyNesting) {
  // clang-format off
  const std::vector<std::string_view> pieces = {
      "<p>", "</p>", "<div class=a>", "<div hidden>", "</div>", "<span>", "<span id=b>", "</span>", "<b>", "</b>", "<x-y>", "</x-y>",
      "<a href=1>", "</a>", "<h2>", "</h2>", "<pre>", "</pre>", "<code>", "</code>", "<br>", "<hr>", "<button>", "</button>",
      "<table>", "<table role=none>", "<tbody>", "<caption>", "<col>", "<tr>", "<td colspan=2>", "<th>", "</td>", "</tr>", "</table>",
      "<ul>", "<ol start=3>", "<dir>", "<li>", "</li>", "</ul>", "<dl>", "<dt>", "<dd>", "</dl>", "<rt>", "<option>",
      "<time datetime=2020>", "<template>", "</template>", "<svg>", "</svg>", "word", " ", "\n  ", "a b"};
  // clang-format on
  for (unsigned seed = 0; seed < 5000; ++seed) {
    std::mt19937 random(seed);
    // The last bytes of a page never take the shortcut.
    ASSERT_TRUE(agree(test::random_mix(random, pieces, 60) + std::string(40, '.'))) << "seed " << seed;
  }
}

TEST_F(OutlineShortcut, TellsApartTagsThatDifferInOneByteAnywhere) {
  std::string page;
  for (size_t size = 1; size < 90; ++size) {
    for (size_t at = 0; at < size; ++at)
      page += fmt::format("<p class={}>x", std::string(size, 'a').replace(at, 1, "b"));
  }
  // Together they are more than the cache keeps.
  for (int round = 0; round < 5; ++round) ASSERT_TRUE(agree(page)) << "round " << round;
}

TEST_F(OutlineShortcut, KeepsToTheDepthLimit) {
  std::string page;
  for (int depth = 0; depth < 300; ++depth) page += "<table><td><div class=a>x";
  EXPECT_TRUE(agree(page));
}

}  // namespace
}  // namespace weft::html
