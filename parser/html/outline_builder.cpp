#include "parser/html/outline_builder.hpp"

namespace weft::html {
namespace {

using content::NodeFacts;
using content::NodeStart;
using content::Part;

template <size_t size>
consteval uint8_t id_of(const char (&name)[size]) {
  return element_id({name, size - 1});
}

// Passes over words that have one space between them, from a byte that is no white space. It may stop early.
size_t skip_plain_words(std::string_view text, size_t at) {
  const auto byte = [&](size_t index) { return static_cast<uint8_t>(text[index]); };
  // One test for each byte, since a branch at each space would be mispredicted.
  for (++at; at + 1 < text.size() && byte(at) + (byte(at + 1) > ' ' ? 1 : 0) > ' ';) ++at;
  return at;
}

}  // namespace

void OutlineBuilder::begin(bool is_wanted) {
  writer_.clear();
  top_ = open_.data();
  *top_ = {.wanted = is_wanted ? Traits{trait::any | trait::not_span} : Traits{},
           .nesting = nesting::of_root};
  innermost_.fill(0);
}

void OutlineBuilder::start(Element element, std::string_view name, const Attributes& attributes,
                           uint32_t record) {
  const Part part = outline_parts[element.id];

  if (element.is(trait::block) && top_->is(nesting::preformatted)) {
    break_preformatted_line(part);
    if (part == Part::line_break) return;
  }
  if (!close_implied(element, part) || is_full() || part == Part::end) return;
  if (is_too_deep() && !is_leaf(part)) {
    if (is_block(part)) writer_.start(NodeStart({.part = Part::line_break}), position());
    return;
  }
  const NodeFacts facts = outline_facts(element, name, attributes, record, strings_);
  const uint32_t at = position();
  if (is_leaf(part)) return writer_.start(NodeStart(facts), at);
  if (!top_->is(nesting::preformatted)) spaced_until_ = at;
  push(OutlineTag(element, facts), at);
}

// Ends the elements that this start tag ends. Returns false if the tag means nothing where it stands.
bool OutlineBuilder::close_implied(Element element, Part part) {
  const uint16_t block = top_->block;
  if (!element.is(trait::block)) {
    if (part == Part::link) end(element);
    if (part == Part::ruby_reading)
      close_within(std::max(depth_of(id_of("rt")), depth_of(id_of("rp"))), block);
    return true;
  }
  if (element.is(trait::table_part) && part != Part::table) return close_for_table_part(part);
  if (part == Part::line_break || part == Part::control || part == Part::end) return true;
  if (open_[block].id == id_of("p") || (part == Part::heading && block == depth_of_heading()))
    close_within(block, 0);

  const uint16_t cell = top_->table;
  if (part == Part::item) {
    close_within(depth_of(element.id),
                 std::max({cell, depth_of(id_of("ul")), depth_of(id_of("ol")), depth_of(id_of("menu"))}));
  } else if (part == Part::term || part == Part::definition) {
    close_within(std::max(depth_of(id_of("dt")), depth_of(id_of("dd"))),
                 std::max(cell, depth_of(id_of("dl"))));
  } else if (part == Part::table && open_[cell].id != id_of("td") && open_[cell].id != id_of("th")) {
    close_within(depth_of(element.id), 0);
  }
  return true;
}

bool OutlineBuilder::close_for_table_part(Part part) {
  const uint16_t table = depth_of(id_of("table"));
  if (table == 0) return false;
  const uint16_t row = depth_of(id_of("tr"));
  close_above(is_cell(part) ? std::max(row, table) : table);
  if (is_cell(part) && row < table) {
    static const OutlineTag implied_row(elements.find("tr"), {.part = Part::row});
    push(implied_row, position());
  }
  return true;
}

void OutlineBuilder::end_other(Element element) {
  const Part part = outline_parts[element.id];
  const Open& current = *top_;
  if (element.is(trait::block) && current.is(nesting::preformatted)) break_preformatted_line(Part::end);
  const uint16_t depth = part == Part::heading ? depth_of_heading() : depth_of(element.id);
  if (element.is(trait::table_part)) {
    const uint16_t table = depth_of(id_of("table"));
    if (part == Part::end && table != 0) return close_above(table);
    close_within(depth, table);
  } else if (is_block(part) && part != Part::form) {
    close_within(depth, current.table);
  } else if (depth >= current.block) {
    close_within(depth, 0);
  } else if (depth > current.table && open_[depth].has_node) {
    // The element can't end before the blocks inside it, and must not give its meaning to all that follows.
    writer_.void_meaning(open_[depth].start);
  }
}

uint16_t OutlineBuilder::depth_of_heading() const {
  return *std::max_element(&innermost_[id_of("h1")], &innermost_[id_of("h6")] + 1);
}

// Ends the element at `depth`, unless that is the root or lies outside the element at `boundary`.
void OutlineBuilder::close_within(uint16_t depth, uint16_t boundary) {
  if (depth != 0 && depth >= boundary) close_above(depth - 1);
}

void OutlineBuilder::close_above(size_t depth) {
  while (top_ > &open_[depth]) {
    if (top_->has_node && top_->is(nesting::preformatted)) add_spacing();
    pop(text_.raw().view());
  }
}

// Returns the place for the next start or end, once any white space before it is recorded.
inline uint32_t OutlineBuilder::position() {
  if (top_->is(nesting::preformatted)) [[unlikely]]
    add_spacing();
  return static_cast<uint32_t>(text_.raw().size());
}

// Records each new run of white space that collapsing will change.
void OutlineBuilder::add_spacing() {
  const std::string_view raw = text_.raw().view();
  const auto is_space = [&](size_t at) { return raw[at] <= ' ' && ascii::is_space(raw[at]); };
  for (size_t at = std::exchange(spaced_until_, raw.size()); at < raw.size();) {
    const size_t start = at++;
    if (!is_space(start)) {
      at = skip_plain_words(raw, start);
      continue;
    }
    while (at < raw.size() && is_space(at)) ++at;
    const bool vanishes = start == 0 || is_space(start - 1);
    if (vanishes || at > start + 1 || raw[start] != ' ')
      writer_.start(NodeStart({.part = Part::spacing, .value = raw.substr(start, at - start)}),
                    static_cast<uint32_t>(start));
  }
}

// In preformatted text, the space for a block's tag becomes a line end, or nothing at the start of a line.
void OutlineBuilder::break_preformatted_line(Part part) {
  Buffer& raw = text_.raw();
  if (!raw.view().ends_with(' ') || raw.size() <= spaced_until_) return;
  if (part != Part::line_break && raw.view().ends_with("\n ")) return text_.truncate(raw.size() - 1);
  raw.data()[raw.size() - 1] = '\n';
}

}  // namespace weft::html
