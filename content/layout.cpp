#include "content/layout.hpp"

#include "content/block_splitter.hpp"
#include "content/meta_values.hpp"
#include "content/tables.hpp"
#include "core/ascii.hpp"
#include "core/url.hpp"
#include "core/utf8.hpp"

namespace weft::content {
namespace {

// The size of the space or zero-width character that `text` starts with, or 0.
size_t space_size(std::string_view text) {
  if (ascii::is_space(text[0])) return 1;
  if (static_cast<uint8_t>(text[0]) < 0xC2) return 0;
  if (text.starts_with("\u00A0")) return 2;
  const std::string_view first = text.substr(0, 3);
  const bool is_space = (first >= "\u2000" && first <= "\u200B") || first == "\u202F" || first == "\u205F" ||
                        first == "\u1680" || first == "\u3000" || first == "\uFEFF";
  return is_space ? 3 : 0;
}

// Whether what the page hides is really its content, which a script would reveal.
bool hides_its_content(const Layout& layout) {
  size_t hidden_bytes = 0;
  for (const std::string_view text : layout.hidden_text) hidden_bytes += text.size();
  constexpr size_t least_article_bytes = 1000;
  const Amounts& shown = layout.totals();
  return hidden_bytes >= least_article_bytes && shown.prose_bytes == 0 &&
         shown.bytes - shown.link_bytes < hidden_bytes / 10 &&
         (layout.headline == no_block || layout.heading_level(layout.blocks[layout.headline]) == 0);
}

bool links_home(const Layout& layout, const Block& block) {
  const uint32_t link = layout.regions[block.owner].link;
  return link != 0 && UrlView(layout.link_of(link).url).target() == "/";
}

// How much of a title the text makes up, from 0 to 1.
float share_of_title(std::string_view text, std::string_view title) {
  constexpr size_t least_bytes = 4;
  constexpr size_t most_title_bytes = 400;
  title = title.substr(0, most_title_bytes);
  if (text.size() < least_bytes || text.size() > title.size() || title.find(text) == npos) return 0;
  return static_cast<float>(text.size()) / static_cast<float>(title.size());
}

uint32_t find_headline(const Layout& layout) {
  const Content& content = layout.page->content;
  const std::string_view shared_title = meta_value(content, {"og:title"});
  uint32_t best = no_block;
  float best_score = 1;
  for (const uint32_t index : layout.text_blocks) {
    const Block& block = layout.blocks[index];
    const uint8_t level = layout.heading_level(block);
    if (level == 0 && block.amounts.bytes * 3 < content.title.size()) continue;
    const float share =
        std::max(share_of_title(block.text, content.title), share_of_title(block.text, shared_title));
    float score = (level == 1 ? 2.0F : level != 0 ? 0.9F : 0) + 2 * share;
    if (block.amounts.link_bytes > 0) score -= links_home(layout, block) ? 2 : 0.3F;
    if (layout.regions[block.owner].is_in(Part::navigation, Part::footer, Part::aside, Part::dialog))
      score -= 1;
    if (score <= best_score) continue;
    best = index;
    best_score = score;
  }
  return best;
}

}  // namespace

std::string_view trim_spaces(std::string_view text) {
  const auto is_visible_ascii = [](char c) { return c > ' ' && c <= '~'; };
  if (text.empty() || (is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) return text;
  for (size_t size = 0; !text.empty() && (size = space_size(text)) > 0;) text.remove_prefix(size);
  while (!text.empty()) {
    const size_t last = utf8_prefix(text, text.size() - 1).size();
    if (space_size(text.substr(last)) == 0) break;
    text = text.substr(0, last);
  }
  return text;
}

void Layout::read(const Page& stored) {
  page = &stored;
  outline.decode(stored.content.outline, stored.content.text.size());
  split_into_blocks(*this, HiddenParts::left_out);
  measure();
  if (hides_its_content(*this)) {
    split_into_blocks(*this, HiddenParts::shown);
    measure();
  }
  find_data_cells(*this);
}

void Layout::measure() {
  text_blocks.clear();
  for (uint32_t index = 0; index < blocks.size(); ++index) {
    const Block& block = blocks[index];

    regions[block.owner].amounts.add(block.amounts);
    if (block.amounts.bytes > 0) text_blocks.push_back(index);
  }
  for (uint32_t index = node_count() - 1; index > 0; --index)
    regions[node(index).parent].amounts.add(regions[index].amounts);
  headline = find_headline(*this);
}

uint8_t Layout::heading_level(const Block& block) const {
  if (!regions[block.element].is_in(Part::heading)) return 0;
  // A heading may wrap its words in a block or two. One that holds more has lost its end tag.
  uint32_t at = block.element;
  while (node(at).part != Part::heading) at = node(at).parent;
  const bool is_heading = at == block.element || regions[at].amounts.blocks <= 2;
  return is_heading ? static_cast<uint8_t>(std::clamp<uint32_t>(node(at).number, 1, 6)) : 0;
}

}  // namespace weft::content
