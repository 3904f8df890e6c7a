#pragma once

#include "content/outline_writer.hpp"
#include "parser/html/outline_facts.hpp"

namespace weft::html {

// What holds at a place in the outline. Most of these say that a kind of element can start there without
// ending or implying another.
using Nesting = uint8_t;

namespace nesting {
inline constexpr Nesting takes_phrase = 1 << 0;
inline constexpr Nesting takes_block = 1 << 1;  // The innermost block is no paragraph.
inline constexpr Nesting takes_table = 1 << 2;  // It is outside all tables, or in a cell.
inline constexpr Nesting takes_row = 1 << 3;
inline constexpr Nesting takes_cell = 1 << 4;
inline constexpr Nesting takes_item = 1 << 5;
inline constexpr Nesting takes_definition = 1 << 6;
inline constexpr Nesting preformatted = 1
                                        << 7;  // No phrase is taken here, since white space must be recorded.

inline constexpr Nesting of_root = takes_phrase | takes_block | takes_table;
inline constexpr Nesting impossible = takes_phrase | preformatted;
}  // namespace nesting

// What an element means for the outline by its name alone.
struct OutlineRole {
  // The tags that matter inside it. Highlighted code is mostly span elements, which its outline does without.
  Traits wanted = 0;
  uint8_t id = 0;
  Nesting needs = 0;  // Where all of this holds, the element simply starts.
  Nesting keeps = 0;  // What still holds inside it,
  Nesting gives = 0;  // and what begins to.
  bool is_block = false;
  bool is_table_structure = false;
};

// By Element::id.
extern const std::array<OutlineRole, element_count> outline_roles;

// All that a start tag means for the outline, wherever it stands.
struct OutlineTag : OutlineRole {
  OutlineTag() = default;
  // Borrows the texts of `facts`.
  OutlineTag(Element element, const content::NodeFacts& facts)
      : OutlineRole(outline_roles[element.id]),
        has_node(facts.part != content::Part::span || !facts.names.empty() || facts.flags != 0),
        may_be_empty(is_cell(facts.part) || !facts.value.empty()),
        node(facts) {}

  bool has_node = false;
  bool may_be_empty = false;  // Any other element is dropped if it turns out to hold nothing.
  content::NodeStart node;
};

}  // namespace weft::html
