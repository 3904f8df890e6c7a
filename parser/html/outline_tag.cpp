#include "parser/html/outline_tag.hpp"

namespace weft::html {
namespace {

using content::Part;

// This must agree with OutlineBuilder::close_implied(), which deals with a tag wherever this does not hold.
constexpr Nesting needs_of(Element element, Part part) {
  using namespace nesting;
  switch (part) {
    case Part::table: return takes_phrase | takes_block | takes_table;
    case Part::row: return takes_phrase | takes_row;
    case Part::cell:
    case Part::header_cell: return takes_phrase | takes_cell;
    case Part::item: return takes_phrase | takes_item;
    case Part::term:
    case Part::definition: return takes_phrase | takes_definition;
    case Part::control: return takes_phrase;
    case Part::heading:
    case Part::link:
    case Part::preformatted:
    case Part::ruby_reading: return impossible;
    default: break;
  }
  if (is_leaf(part) || element.is(trait::table_part)) return impossible;
  return element.is(trait::block) ? takes_phrase | takes_block : takes_phrase;
}

constexpr Nesting gives_of(std::string_view name, Part part) {
  using namespace nesting;
  if (part == Part::table) return takes_block | takes_row;
  if (part == Part::row) return takes_block | takes_cell;
  if (is_cell(part)) return takes_block | takes_table;
  if (part == Part::definitions) return takes_block | takes_definition;
  if (name == "ul" || name == "ol" || name == "menu") return takes_block | takes_item;
  if (part == Part::preformatted) return preformatted;
  return is_block(part) && part != Part::paragraph ? takes_block : 0;
}

constexpr OutlineRole role_of(std::string_view name, Element element) {
  using namespace nesting;
  const Part part = outline_parts[element.id];
  const bool is_table_structure = part == Part::table || part == Part::row || is_cell(part);
  const bool is_code = part == Part::code || part == Part::preformatted;
  return {.wanted = static_cast<Traits>(trait::not_span | (is_code ? 0 : trait::any)),
          .id = element.id,
          .needs = needs_of(element, part),
          .keeps = static_cast<Nesting>(preformatted | (part == Part::preformatted ? 0 : takes_phrase) |
                                        (is_block(part) ? 0 : takes_block) |
                                        (is_table_structure ? 0 : takes_table)),
          .gives = gives_of(name, part),
          .is_block = is_block(part),
          .is_table_structure = is_table_structure};
}

}  // namespace

constinit const std::array<OutlineRole, element_count> outline_roles = [] {
  std::array<OutlineRole, element_count> roles{role_of("", Element())};
  for (const auto& row : element_rows) roles[row.value.id] = role_of(row.name, row.value);
  return roles;
}();

}  // namespace weft::html
