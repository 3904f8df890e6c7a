#pragma once

#include <span>

#include "parser/html/limits.hpp"
#include "parser/html/outline_tag.hpp"
#include "parser/html/page_text.hpp"

namespace weft::html {

// Records a page's outline from its tags, in constant time for each. It knows the end tags that HTML lets a
// page leave out, and gives any markup a sound tree, though not always the one that a browser would build.
//
// It must be told of a block's tag just after the space for that tag was added to the text.
class OutlineBuilder {
 public:
  OutlineBuilder(PageText& text, Arena& strings) : text_(text), strings_(strings) {}
  OutlineBuilder(const OutlineBuilder&) = delete;

  // Unless the outline `is_wanted`, it asks for no tags.
  void begin(bool is_wanted);
  // `record` is NodeFacts::number for a link or an image.
  void start(Element element, std::string_view name, const Attributes& attributes, uint32_t record);
  void end(Element element) {
    if (!end_innermost(element, text_.raw().view())) end_other(element);
  }

  // These two do the same for a tag that changes no other element, as nearly all do. For any other they do
  // nothing, and return false. `text` is the page's raw text up to the tag.
  [[gnu::always_inline]] bool start_if_it_fits(const OutlineTag& tag, std::string_view text) {
    if (!fits(tag)) return false;
    push(tag, static_cast<uint32_t>(text.size()));
    return true;
  }
  [[gnu::always_inline]] bool end_innermost(Element element, std::string_view text) {
    if (element.id != top_->id || top_ == open_.data() || top_->is(nesting::preformatted)) return false;
    pop(text);
    return true;
  }

  Traits wanted() const { return top_->wanted; }

  // See content::OutlineWriter for these two.
  std::span<uint32_t> positions() {
    close_above(0);
    return writer_.positions();
  }
  std::string_view finish(bool whole, size_t text_bytes, std::span<const uint32_t> links,
                          std::span<const uint32_t> images) {
    if (text_bytes == 0 && writer_.positions().empty()) return {};
    return writer_.finish(whole ? content::whole_flag : 0, text_bytes, links, images);
  }

 private:
  // An open element. A depth is an index into open_, where the root has 0.
  struct Open {
    content::OutlineWriter::Mark start;  // Where its start is written, if it has a node.
    uint16_t same_kind = 0;              // The depth of the next open element further out with the same id.
    uint16_t block = 0;                  // The depth of the innermost block, which may be this one.
    uint16_t table = 0;                  // Likewise, of the innermost table or part of one.
    Traits wanted = 0;
    uint8_t id = 0;
    Nesting nesting = 0;
    bool has_node = false;
    bool may_be_empty = false;

    bool is(Nesting some) const { return (nesting & some) != 0; }
  };

  // An implied row can lie beyond the limit.
  static constexpr size_t most_open = limits::outline_depth + 4;

  uint16_t depth() const { return static_cast<uint16_t>(top_ - open_.data()); }
  bool is_full() { return writer_.positions().size() >= limits::outline_events; }
  bool is_too_deep() const { return top_ >= &open_[limits::outline_depth]; }
  bool fits(const OutlineTag& tag) {
    return (tag.needs & ~top_->nesting) == 0 && !is_too_deep() && !is_full();
  }

  uint16_t depth_of(uint8_t id) const { return innermost_[id]; }
  uint16_t depth_of_heading() const;
  void end_other(Element element);
  bool close_implied(Element element, content::Part part);
  bool close_for_table_part(content::Part part);
  void close_within(uint16_t depth, uint16_t boundary);
  void close_above(size_t depth);
  void push(const OutlineTag& tag, uint32_t position);
  void pop(std::string_view text);
  bool holds_nothing(const Open& element, std::string_view text);
  uint32_t position();
  void add_spacing();
  void break_preformatted_line(content::Part part);

  PageText& text_;
  Arena& strings_;

  size_t spaced_until_ = 0;  // The white space of preformatted text is recorded up to this raw offset.
  std::array<Open, most_open> open_;
  Open* top_ = open_.data();                         // The innermost.
  std::array<uint16_t, element_count> innermost_{};  // For each id, the depth of its innermost open element.
  content::OutlineWriter writer_;
};

[[gnu::always_inline]] inline void OutlineBuilder::push(const OutlineTag& tag, uint32_t position) {
  const Open& outer = *top_;
  Open& added = *++top_;
  const uint16_t here = depth();
  added.same_kind = std::exchange(innermost_[tag.id], here);
  added.block = tag.is_block ? here : outer.block;
  added.table = tag.is_table_structure ? here : outer.table;
  added.wanted = outer.wanted & tag.wanted;
  added.id = tag.id;
  added.nesting = (outer.nesting & tag.keeps) | tag.gives;
  added.has_node = tag.has_node;
  added.may_be_empty = tag.may_be_empty;
  if (!tag.has_node) return;
  added.start = writer_.mark();
  writer_.start(tag.node, position);
}

[[gnu::always_inline]] inline void OutlineBuilder::pop(std::string_view text) {
  const Open& closed = *top_--;
  innermost_[closed.id] = closed.same_kind;
  if (!closed.has_node) return;
  if (holds_nothing(closed, text) && !closed.may_be_empty) {
    writer_.take_back(closed.start);
  } else {
    writer_.end(static_cast<uint32_t>(text.size()));
  }
}

// Long white space is not worth the search, which nested elements would repeat.
[[gnu::always_inline]] inline bool OutlineBuilder::holds_nothing(const Open& element, std::string_view text) {
  const std::span<const uint32_t> written = writer_.positions();
  if (element.start.events + 1 != written.size()) return false;
  size_t at = written.back();
  if (text.size() - at >= 256) return false;
  while (at < text.size() && ascii::is_space(text[at])) ++at;
  return at == text.size();
}

}  // namespace weft::html
