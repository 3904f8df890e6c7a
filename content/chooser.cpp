#include "content/chooser.hpp"

#include "content/plain_text.hpp"

namespace weft::content {
namespace {

using Spread = SiteTemplates::Spread;

// Headings such as "Parameters", and a table's labels, code and short phrases, rightly repeat from page to
// page within the content. At its edges nothing does but the headline.
bool may_be_template(const Layout& layout, uint32_t index, bool at_edge) {
  const Block& block = layout.blocks[index];
  if (index == layout.headline || layout.regions[block.owner].data_cell != 0 ||
      is_preformatted(layout, block))
    return false;
  return layout.heading_level(block) == 0 && (at_edge || block.amounts.bytes >= 40);
}

}  // namespace

void Chooser::read(const Page& page, const SiteTemplates* templates) {
  layout_.read(page);
  templates_ = templates;
  has_chosen_ = false;
}

const Choice& Chooser::chosen() {
  if (!std::exchange(has_chosen_, true)) choose();
  return chosen_;
}

void Chooser::choose() {
  if (is_whole()) return chosen_.assign(layout_.blocks.size(), 1);
  classifier_.rate(layout_);
  choose_blocks(layout_, classifier_.logits(), classifier_.word_scores(), chosen_);
  if (templates_ != nullptr) leave_out_template(*templates_);
}

// A blog's lists repeat its posts, and those must not lose their text. So blocks only go if the page has
// enough of its own beside them: as much as those that are common, or a sixth of those that are everywhere.
void Chooser::leave_out_template(const SiteTemplates& templates) {
  std::vector<uint32_t> blocks;
  std::vector<std::string_view> texts;
  for (const uint32_t index : layout_.text_blocks) {
    if (chosen_[index] == 0) continue;
    blocks.push_back(index);
    texts.push_back(layout_.blocks[index].text);
  }
  std::vector<Spread> spreads = templates.spreads(layout_.page->url, texts);
  const auto is_own_text = [&](size_t at) {
    return spreads[at] == Spread::rare && layout_.heading_level(layout_.blocks[blocks[at]]) == 0;
  };
  size_t first_own = 0;
  size_t own_end = blocks.size();
  while (first_own < own_end && !is_own_text(first_own)) ++first_own;
  while (first_own < own_end && !is_own_text(own_end - 1)) --own_end;

  std::array<size_t, 3> bytes{};  // By spread.
  for (size_t at = 0; at < blocks.size(); ++at) {
    if (!may_be_template(layout_, blocks[at], at < first_own || at >= own_end)) spreads[at] = Spread::rare;
    if (layout_.heading_level(layout_.blocks[blocks[at]]) == 0)
      bytes[static_cast<size_t>(spreads[at])] += texts[at].size();
  }
  const auto [own, common, everywhere] = bytes;
  for (size_t at = 0; at < blocks.size(); ++at) {
    if ((spreads[at] == Spread::common && common <= own) ||
        (spreads[at] == Spread::everywhere && everywhere <= 6 * own))
      chosen_[blocks[at]] = 0;
  }
  drop_empty_headings(layout_, chosen_);
}

}  // namespace weft::content
