#include "parser/css.hpp"

#include <gtest/gtest.h>

namespace weft {
namespace {

TEST(Css, FindsReferencesAndNothingElse) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases = {
      {R"css(a{background:URL( a.png ),url("b).png"),url( 'c d.png' )})css", {"a.png", "b).png", "c d.png"}},
      {R"css(@import/**/"a.css" print;@IMPORT url(b.css);@charset "c";)css", {"a.css", "b.css"}},
      {R"css(a{b:image-set("a.avif" type("image/avif"),url("b.png") 2x,"c.png" 3x) "d"})css",
       {"a.avif", "b.png", "c.png"}},
      {R"css(a{b:u\72l(a\ \e9 \).png)})css", {"a \u00e9).png"}},
      {R"css(/* url(a) */a{content:"url(b)";c:my-url(d);e:url()})css", {}},
      {R"css(@namespace svg url(http://a.test/ns);a{b:url(c d);e:url(f)})css", {"f"}},
      {"@import 'cut\n;@import 'a\\\r\nb';a{b:url(c", {"ab", "c"}},
  };
  for (const auto& [css, references] : cases) {
    std::vector<std::string> found;
    for (const CssReference& reference : css_references(css)) found.push_back(reference.text);
    EXPECT_EQ(found, references) << css;
  }
}

TEST(Css, TellsStyleSheetsAndFontsFromImages) {
  using enum Destination;
  std::vector<Destination> found;
  for (const CssReference& reference :
       css_references("@import url(a);@import 'b';@font-face{font-family:f;src:url(c)}p{background:url(d)}"))
    found.push_back(reference.destination);
  EXPECT_EQ(found, (std::vector{style, style, other, image}));
}

}  // namespace
}  // namespace weft
