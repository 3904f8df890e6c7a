#include "content/classifier/structure.hpp"

#include <bit>

#include "core/ascii.hpp"

namespace weft::content {
namespace {

// Elements of one kind mostly share their first class, and differ in later ones or in their numbers.
// The hash is a polynomial whose first term is the element's part, so the rest is worked out once for all
// elements with equal names.
class KindHash {
 public:
  explicit KindHash(std::string_view names) {
    for (const char c : names) {
      if (c == ' ' || ascii::is_digit(c)) break;
      of_names_ = of_names_ * 131 + static_cast<uint8_t>(c);
      weight_of_part_ *= 131;
    }
  }

  uint32_t of(Part part) const { return static_cast<uint32_t>(part) * weight_of_part_ + of_names_; }

 private:
  uint32_t of_names_ = 0;
  uint32_t weight_of_part_ = 1;
};

}  // namespace

void KeyNumbers::clear(size_t most_keys) {
  slots_.assign(std::bit_ceil(most_keys * 3 / 2 + 1), {});
  count_ = 0;
}

uint32_t KeyNumbers::number_of(uint32_t key) {
  const size_t mask = slots_.size() - 1;
  size_t at = (key * 0x9E3779B97F4A7C15 >> 40) & mask;
  // A page could choose keys that collide. Past a few probes a key shares a number, which keeps time linear.
  for (int probes = 32; probes > 0 && slots_[at].number != no_block && slots_[at].key != key; --probes)
    at = (at + 1) & mask;
  if (slots_[at].number == no_block) slots_[at] = {key, count_++};
  return slots_[at].number;
}

void Structure::read(const Layout& layout) {
  const uint32_t headline = layout.headline == no_block ? 0 : layout.blocks[layout.headline].owner;
  nodes.assign(layout.node_count(), {});
  kins.clear();
  paths_.clear(layout.node_count());
  const std::vector<KindHash> kinds(layout.outline.names.begin(), layout.outline.names.end());
  for (uint32_t index = 0; index < layout.node_count(); ++index) {
    const Amounts& amounts = layout.regions[index].amounts;
    if (amounts.blocks == 0) continue;
    const uint32_t parent = layout.node(index).parent;
    const OfNode outer = nodes[parent];
    OfNode& own = nodes[index];
    own.wider = layout.regions[parent].amounts.blocks > amounts.blocks ? parent : outer.wider;
    own.shared = layout.outline.contains(index, headline) ? index : outer.shared;
    own.depth = std::min(outer.depth + (own.wider == parent ? 1 : 0), 255);
    own.path_hash =
        outer.path_hash * 0x01000193 + kinds[layout.node(index).names_index].of(layout.node(index).part) + 1;
    own.kin = paths_.number_of(own.path_hash);
    if (own.kin == kins.size()) kins.emplace_back();
    ++kins[own.kin].count;
    kins[own.kin].amounts.add(amounts);
  }
  for (uint32_t index = 1; index < layout.node_count(); ++index) {
    const uint32_t blocks = layout.regions[index].amounts.blocks;
    if (blocks == 0) continue;
    const OfNode& outer = nodes[layout.node(index).parent];
    OfNode& own = nodes[index];
    const bool is_unit =
        blocks > 1 && kins[own.kin].count >= 3 && kins[own.kin].count > kins[outer.kin].count;
    own.outer_unit = outer.outer_unit == 0 && is_unit ? index : outer.outer_unit;
    own.inner_unit = is_unit ? index : outer.inner_unit;
  }
}

}  // namespace weft::content
