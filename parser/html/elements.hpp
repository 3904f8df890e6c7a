#pragma once

#include "parser/html/name_table.hpp"

namespace weft::html {

// The elements that the extractor tells apart by name. Every other name is `other`.
// clang-format off
enum class Tag : uint8_t {
  other, a, annotation_xml, area, audio, base, br, desc, embed, font, foreign_object, frame, frameset, h1, h2,
  h3, h4, h5, h6, html, iframe, image, image_part, img, input, link, math, math_glyph, math_text, meta, noembed,
  noframes, object, p, picture, plaintext, script, source, style, svg, table, template_, textarea, title, track,
  video, xmp,
};
// clang-format on

using Traits = uint16_t;

namespace trait {
inline constexpr Traits block = 1 << 0;           // Keeps the words on either side apart.
inline constexpr Traits any = 1 << 1;             // Every element has this.
inline constexpr Traits recorded = 1 << 2;        // Its start tag may add to a page's records.
inline constexpr Traits end_matters = 1 << 3;     // Its end tag closes a record or inert content.
inline constexpr Traits raw_text = 1 << 4;        // Holds text, not markup.
inline constexpr Traits structural = 1 << 5;      // Changes what the tags after it mean.
inline constexpr Traits empty = 1 << 6;           // A void element.
inline constexpr Traits optional_end = 1 << 7;    // The next of its kind closes it.
inline constexpr Traits table_part = 1 << 8;      // Closes whatever is open in a table cell.
inline constexpr Traits leaves_foreign = 1 << 9;  // Its start tag closes open SVG and MathML elements.
inline constexpr Traits not_html = 1 << 10;       // From SVG or MathML.
inline constexpr Traits unknown = 1 << 11;
inline constexpr Traits not_span = 1 << 12;
}  // namespace trait

// What is known of an element from its name alone.
struct Element {
  Traits traits = trait::any | trait::unknown | trait::not_span;
  Tag tag = Tag::other;
  uint8_t id = 0;  // One for each known name, and 0 for all others.

  constexpr bool is(Traits some) const { return (traits & some) != 0; }
  constexpr bool is_heading() const { return tag >= Tag::h1 && tag <= Tag::h6; }
  constexpr uint8_t heading_level() const { return static_cast<int>(tag) - static_cast<int>(Tag::h1) + 1; }
};

inline constexpr auto element_rows = [] {
  using namespace trait;
  const auto row = [](std::string_view name, Traits traits = 0, Tag tag = Tag::other) {
    return Named<Element>{name, {static_cast<Traits>(traits | any | (name == "span" ? 0 : not_span)), tag}};
  };
  // clang-format off
  std::array rows = {
      row("a", recorded | end_matters, Tag::a), row("abbr"), row("acronym"), row("address", block),
      row("annotation-xml", not_html, Tag::annotation_xml), row("applet"),
      row("area", recorded | empty, Tag::area), row("article", block), row("aside", block),
      row("audio", 0, Tag::audio), row("b", leaves_foreign),
      row("base", recorded | empty, Tag::base), row("basefont", empty), row("bdi"),
      row("bdo"), row("bgsound", empty), row("big", leaves_foreign),
      row("blockquote", block | leaves_foreign), row("body", optional_end | leaves_foreign),
      row("br", block | empty | leaves_foreign, Tag::br), row("button", block), row("canvas"),
      row("caption", block | optional_end | table_part), row("center", block | leaves_foreign), row("cite"),
      row("code", leaves_foreign), row("col", empty | table_part),
      row("colgroup", optional_end | table_part), row("data"), row("datalist"),
      row("dd", block | optional_end | leaves_foreign), row("del"), row("desc", not_html, Tag::desc),
      row("details", block), row("dfn"), row("dialog", block), row("dir", block),
      row("div", block | leaves_foreign), row("dl", block | leaves_foreign),
      row("dt", block | optional_end | leaves_foreign), row("em", leaves_foreign),
      row("embed", empty | leaves_foreign, Tag::embed), row("fieldset", block), row("figcaption", block),
      row("figure", block), row("font", 0, Tag::font), row("footer", block),
      row("foreignobject", not_html, Tag::foreign_object), row("form", block),
      row("frame", recorded | empty, Tag::frame), row("frameset", structural, Tag::frameset),
      row("h1", block | recorded | leaves_foreign | end_matters, Tag::h1),
      row("h2", block | recorded | leaves_foreign | end_matters, Tag::h2),
      row("h3", block | recorded | leaves_foreign | end_matters, Tag::h3),
      row("h4", block | recorded | leaves_foreign | end_matters, Tag::h4),
      row("h5", block | recorded | leaves_foreign | end_matters, Tag::h5),
      row("h6", block | recorded | leaves_foreign | end_matters, Tag::h6),
      row("head", optional_end | leaves_foreign), row("header", block), row("hgroup", block),
      row("hr", block | empty | leaves_foreign), row("html", recorded | optional_end, Tag::html),
      row("i", leaves_foreign), row("iframe", recorded | raw_text, Tag::iframe),
      row("image", recorded | empty, Tag::image), row("img", recorded | empty | leaves_foreign, Tag::img),
      row("input", empty, Tag::input), row("ins"),
      row("kbd"), row("keygen", empty), row("label"), row("legend", block),
      row("li", block | optional_end | leaves_foreign), row("link", recorded | empty, Tag::link),
      row("listing", block | leaves_foreign), row("main", block),
      row("malignmark", not_html, Tag::math_glyph), row("map"), row("mark"), row("marquee"),
      row("math", structural, Tag::math), row("menu", block | leaves_foreign),
      row("meta", recorded | empty | leaves_foreign, Tag::meta), row("meter"),
      row("mglyph", not_html, Tag::math_glyph), row("mi", not_html, Tag::math_text),
      row("mn", not_html, Tag::math_text), row("mo", not_html, Tag::math_text),
      row("ms", not_html, Tag::math_text), row("mtext", not_html, Tag::math_text), row("nav", block),
      row("nobr", leaves_foreign), row("noembed", raw_text, Tag::noembed),
      row("noframes", raw_text, Tag::noframes), row("noscript"), row("object", 0, Tag::object),
      row("ol", block | leaves_foreign), row("optgroup", block | optional_end),
      row("option", block | optional_end), row("output"),
      row("p", block | optional_end | leaves_foreign, Tag::p), row("param", empty),
      row("picture", recorded, Tag::picture), row("plaintext", block | raw_text, Tag::plaintext),
      row("pre", block | leaves_foreign), row("progress"), row("q"), row("rb", optional_end),
      row("rp", optional_end), row("rt", optional_end), row("rtc", optional_end),
      row("ruby", leaves_foreign), row("s", leaves_foreign), row("samp"),
      row("script", recorded | raw_text, Tag::script), row("search", block), row("section", block),
      row("select", block), row("slot"), row("small", leaves_foreign),
      row("source", recorded | empty, Tag::source), row("span", leaves_foreign),
      row("strike", leaves_foreign), row("strong", leaves_foreign), row("style", raw_text, Tag::style),
      row("sub", leaves_foreign), row("summary", block), row("sup", leaves_foreign),
      row("svg", structural, Tag::svg), row("table", block | table_part | leaves_foreign, Tag::table),
      row("tbody", block | optional_end | table_part), row("td", block | optional_end | table_part),
      row("template", structural | end_matters, Tag::template_), row("text", block | not_html),
      row("textarea", block | raw_text, Tag::textarea), row("tfoot", block | optional_end | table_part),
      row("th", block | optional_end | table_part), row("thead", block | optional_end | table_part),
      row("time"), row("title", raw_text, Tag::title), row("tr", block | optional_end | table_part),
      row("track", empty, Tag::track), row("tt", leaves_foreign), row("u", leaves_foreign),
      row("ul", block | leaves_foreign), row("var", leaves_foreign), row("video", recorded, Tag::video),
      row("wbr", empty), row("xmp", block | raw_text, Tag::xmp),
      row("feimage", not_html, Tag::image_part), row("use", not_html, Tag::image_part),
  };
  // clang-format on
  uint8_t id = 0;
  for (auto& named : rows) named.value.id = ++id;
  return rows;
}();

inline constexpr NameTable<Element, element_rows.size(), 12> elements(element_rows, Element{});
inline constexpr size_t element_count = element_rows.size() + 1;

// For constant expressions. `name` must be in the table above.
constexpr uint8_t element_id(std::string_view name) {
  return std::find_if(element_rows.begin(), element_rows.end(),
                      [&](const auto& row) { return row.name == name; })
      ->value.id;
}

}  // namespace weft::html
