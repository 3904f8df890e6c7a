#pragma once

#include "content/outline.hpp"
#include "core/utf8.hpp"
#include "parser/html/arena.hpp"
#include "parser/html/attributes.hpp"
#include "parser/html/elements.hpp"

namespace weft::html {

// What each element is in an outline, by Element::id. Part::end stands for one that outlines leave out.
inline constexpr auto outline_parts = [] {
  using enum content::Part;
  std::array<content::Part, element_count> parts{};
  parts.fill(span);
  for (const auto& row : element_rows) {
    if (row.value.is(trait::block)) parts[row.value.id] = row.value.is_heading() ? heading : division;
    if (row.value.is(trait::empty | trait::raw_text | trait::not_html)) parts[row.value.id] = end;
  }
  // clang-format off
  for (const auto& [name, part] : std::initializer_list<Named<content::Part>>{
      {"a", link}, {"address", address}, {"article", article}, {"aside", aside}, {"audio", graphic},
      {"b", strong}, {"blockquote", quote}, {"body", end}, {"br", line_break}, {"button", control},
      {"canvas", graphic}, {"caption", caption}, {"code", code}, {"colgroup", end}, {"datalist", graphic},
      {"dd", definition}, {"details", details}, {"dialog", dialog}, {"dir", list}, {"dl", definitions},
      {"dt", term}, {"em", emphasis}, {"figcaption", caption}, {"figure", figure}, {"footer", footer},
      {"form", form}, {"frameset", end}, {"head", end}, {"header", header}, {"hr", rule}, {"html", end},
      {"i", emphasis}, {"image", image}, {"img", image}, {"kbd", code}, {"label", label}, {"li", item},
      {"listing", preformatted}, {"main", main}, {"menu", list}, {"nav", navigation}, {"noscript", noscript},
      {"ol", numbered_list}, {"optgroup", end}, {"option", end}, {"p", paragraph},
      {"plaintext", preformatted}, {"pre", preformatted}, {"rb", end}, {"rp", ruby_reading},
      {"rt", ruby_reading}, {"rtc", end}, {"samp", code}, {"search", form}, {"section", section},
      {"select", control}, {"strong", strong}, {"svg", graphic}, {"table", table}, {"tbody", end},
      {"td", cell}, {"template", end}, {"textarea", control}, {"tfoot", end}, {"th", header_cell},
      {"thead", end}, {"time", time}, {"tr", row}, {"tt", code}, {"ul", list}, {"var", emphasis},
      {"video", graphic}, {"xmp", preformatted}})
    parts[element_id(name)] = part;
  // clang-format on
  return parts;
}();

// Utility classes can run to thousands of bytes, and say nothing of what an element holds.
inline constexpr size_t most_class_bytes = 96;

// The slow part of outline_facts().
void add_rare_outline_facts(Element element, std::string_view tag_name, const Attributes& attributes,
                            Arena& strings, content::NodeFacts& facts);

// What a start tag says of its element. `record` is NodeFacts::number for a link or an image. The views
// borrow from the attributes and from `strings`.
inline content::NodeFacts outline_facts(Element element, std::string_view tag_name,
                                        const Attributes& attributes, uint32_t record, Arena& strings) {
  using enum Attribute;
  content::NodeFacts facts{.part = outline_parts[element.id],
                           .names = utf8_prefix(attributes[class_], most_class_bytes)};
  if (facts.part == content::Part::link || facts.part == content::Part::image) facts.number = record;
  if (facts.part == content::Part::heading) facts.number = element.heading_level();
  if (facts.part == content::Part::numbered_list) facts.number = 1;
  if (element.is(trait::unknown) || !attributes.has_only(class_, href, title, other))
    add_rare_outline_facts(element, tag_name, attributes, strings, facts);
  return facts;
}

}  // namespace weft::html
