#include "content/block_splitter.hpp"

#include "core/ascii.hpp"

namespace weft::content {
namespace {

constexpr uint32_t least_prose_bytes = 80;

// Classes that style sheets commonly keep off the screen, or off the printed page.
bool is_for_no_reader(std::string_view names) {
  while (!names.empty()) {
    const std::string_view name = ascii::take_field(names, ' ');
    if (name == "sr-only" || name == "visually-hidden" || name == "visuallyhidden" ||
        name == "screen-reader-text" || name == "noprint" || name.ends_with("editsection"))
      return true;
  }
  return false;
}

class BlockSplitter {
 public:
  BlockSplitter(Layout& layout, HiddenParts hidden_parts)
      : layout_(layout),
        content_(layout.page->content),
        shows_hidden_(hidden_parts == HiddenParts::shown),
        for_no_reader_(layout.outline.names.size()) {}

  void run() {
    layout_.regions.assign(layout_.node_count(), {});
    layout_.pieces.clear();
    layout_.blocks.clear();
    layout_.hidden_text.clear();
    for (uint32_t index = 1; index < layout_.node_count(); ++index) {
      while (open_ != layout_.node(index).parent) leave();
      add_text(layout_.node(index).text_begin);
      enter(index);
    }
    while (open_ != 0) leave();
    add_text(layout_.node(0).text_end);
    end_block();
  }

 private:
  void enter(uint32_t index) {
    const Node& node = layout_.node(index);
    const Region& outer = layout_.regions[open_];
    Region& region = layout_.regions[index] = outer;
    region.within |= bits_of(node.part);
    if (node.part == Part::link && node.number - 1 < content_.links.size()) region.link = index;
    region.aria_hidden |= (node.flags & aria_hidden_flag) != 0;
    region.hidden = region.hidden || is_hidden(index, region);
    if (is_block(node.part) && !outer.is_in(Part::preformatted)) {
      region.block = index;
      end_block();
    }
    if (!is_leaf(node.part)) {
      open_ = index;
    } else if (!region.hidden) {
      add_leaf(index, region);
    }
  }

  void leave() {
    add_text(layout_.node(open_).text_end);
    if (layout_.regions[open_].block == open_) end_block();
    open_ = layout_.node(open_).parent;
  }

  bool is_hidden(uint32_t index, const Region& region) {
    const Node& node = layout_.node(index);
    if ((node.flags & hidden_flag) != 0 && !shows_hidden_) return true;
    if (node.part == Part::graphic || node.part == Part::ruby_reading) return true;
    if (is_block(node.part)) return node.part == Part::control && region.is_in(Part::preformatted);
    constexpr uint32_t longest_hint_bytes = 100;
    if (node.text_end - node.text_begin > longest_hint_bytes) return false;
    if (region.link == index) return is_permalink(index);
    std::optional<bool>& known = for_no_reader_[node.names_index];
    if (!known) known = is_for_no_reader(node.names);
    return *known;
  }

  // A sign such as "¶" or "#" that links to the heading beside it.
  bool is_permalink(uint32_t index) const {
    const std::string_view text = layout_.text_of(index);
    return text.size() <= 4 && layout_.node(index).after == index + 1 &&
           std::none_of(text.begin(), text.end(), ascii::is_alnum) &&
           layout_.link_of(index).url == layout_.page->url;
  }

  void add_text(uint32_t end) {
    if (end == position_) return;
    const std::string_view text = content_.text.substr(position_, end - position_);
    position_ = end;
    const Region& region = layout_.regions[open_];
    if (region.hidden) return add_hidden_text(text, region);
    const std::string_view words = trim_spaces(text);
    if (words.empty() && block_.piece_count == 0) return;
    add_piece(open_, text);
    if (words.empty()) return;

    const bool is_first = block_.text.empty();
    block_.owner = is_first ? open_ : layout_.common_ancestor(block_.owner, open_);
    block_.text = {is_first ? words.begin() : block_.text.begin(), words.end()};
    block_.amounts.bytes += words.size();
    after_break_ = false;
    if (region.link == 0) return;
    block_.amounts.link_bytes += words.size();
    if (std::exchange(last_link_, region.link) != region.link) ++block_.links;
  }

  void add_hidden_text(std::string_view text, const Region& region) {
    if (region.is_in(Part::ruby_reading)) return;
    std::vector<std::string_view>& all = layout_.hidden_text;
    if (all.empty() || all.back().end() != text.begin()) return all.push_back(text);
    all.back() = {all.back().begin(), text.end()};
  }

  void add_leaf(uint32_t index, const Region& region) {
    const Node& node = layout_.node(index);
    if (node.part == Part::spacing) return add_piece(index, node.value);
    if (region.is_in(Part::preformatted)) return;
    if (node.part == Part::image) return add_image(index);
    // Two line breaks in a row are how some pages end a paragraph.
    if (node.part == Part::rule || after_break_) return end_block();
    after_break_ = true;
    if (block_.piece_count > 0) add_piece(index, {});
  }

  void add_image(uint32_t index) {
    if (layout_.node(index).number - 1 >= content_.images.size()) return;
    add_piece(index, {});
    if (block_.amounts.images++ == 0 && block_.text.empty()) block_.owner = index;
    after_break_ = false;
  }

  void add_piece(uint32_t node, std::string_view text) {
    if (block_.piece_count++ == 0) {
      block_.first_piece = static_cast<uint32_t>(layout_.pieces.size());
      block_.element = layout_.regions[node].block;
    }
    layout_.pieces.push_back({node, text});
  }

  void end_block() {
    after_break_ = false;
    if (block_.piece_count == 0) return;
    Amounts& amounts = block_.amounts;
    amounts.blocks = amounts.bytes > 0 ? 1 : 0;
    if (amounts.bytes >= least_prose_bytes && amounts.link_bytes * 2 < amounts.bytes)
      amounts.prose_bytes = amounts.bytes - amounts.link_bytes;
    if (amounts.bytes > 0 || amounts.images > 0) layout_.blocks.push_back(block_);
    block_ = {};
    last_link_ = 0;
  }

  Layout& layout_;
  const Content& content_;
  bool shows_hidden_;
  std::vector<std::optional<bool>> for_no_reader_;  // By Node::names_index.
  Block block_;
  uint32_t open_ = 0;
  uint32_t position_ = 0;
  uint32_t last_link_ = 0;
  bool after_break_ = false;
};

}  // namespace

void split_into_blocks(Layout& layout, HiddenParts hidden_parts) {
  BlockSplitter(layout, hidden_parts).run();
}

}  // namespace weft::content
