#include "content/classifier/words.hpp"

#include <bit>

namespace weft::content {

Vocabulary::Vocabulary(std::span<const WordWeights> words)
    : slots_(std::bit_ceil(words.size() * 6 + 1)), hashes_(1) {
  for (const WordWeights& entry : words) {
    hashes_.push_back(WordList(entry.word, most_name_bytes).hash(0));
    slots_[slot_of(hashes_.back())] = static_cast<uint16_t>(hashes_.size() - 1);
  }
}

// The table is sparse and the test has one branch, which is then rarely taken.
inline size_t Vocabulary::slot_of(uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  size_t at = hash >> 12 & mask;
  while (uint64_t{slots_[at]} * (hashes_[slots_[at]] ^ hash) != 0) at = (at + 1) & mask;
  return at;
}

void Vocabulary::look_up(std::string_view text, size_t most_bytes, std::vector<uint16_t>& found) const {
  const WordList words(text, most_bytes);
  std::array<uint16_t, most_name_bytes> known;
  size_t count = 0;
  for (size_t index = 0; index < words.size(); ++index) {
    const uint16_t number = slots_[slot_of(words.hash(index))];
    known[count] = number - 1;
    count += number != 0 ? 1 : 0;
  }
  found.insert(found.end(), known.data(), known.data() + count);
}

void PageWords::read(const Layout& layout, const Vocabulary& vocabulary) {
  words_.clear();
  starts_.assign(1, 0);
  const auto add = [&](std::string_view text, size_t most) {
    vocabulary.look_up(text, most, words_);
    starts_.push_back(static_cast<uint32_t>(words_.size()));
  };
  names_count_ = layout.outline.names.size();
  for (const std::string_view names : layout.outline.names) add(names, most_name_bytes);
  for (const uint32_t index : layout.text_blocks) add(layout.blocks[index].text, most_text_bytes);
}

void WordScores::compute(const Layout& layout, const PageWords& words, std::span<const WordWeights> weights) {
  nodes.resize(layout.node_count());
  nodes[0] = {};
  std::vector<std::pair<int, int>> sums(layout.outline.names.size());  // The narrow and wide weights of each.
  for (uint32_t names = 1; names < sums.size(); ++names) {
    for (const uint16_t word : words.of_names(names)) {
      sums[names].first += weights[word].narrow;
      sums[names].second += weights[word].wide;
    }
  }
  for (uint32_t index = 1; index < layout.node_count(); ++index) {
    const Node& node = layout.node(index);
    OfNode score = nodes[node.parent];
    if (node.names_index != 0) {
      const auto [narrow, wide] = sums[node.names_index];
      const float own =
          (static_cast<float>(narrow) + static_cast<float>(wide - narrow) * width_of(layout, index)) *
          weight_unit;
      score.path += own;
      score.near = score.near * 0.7F + own;
      score.lowest = std::min(score.lowest, own);
      score.highest = std::max(score.highest, own);
    }
    nodes[index] = score;
  }
  blocks.resize(layout.text_blocks.size());
  for (size_t position = 0; position < blocks.size(); ++position) {
    int sum = 0;
    for (const uint16_t word : words.of_block(position)) sum += weights[word].text;
    blocks[position] = static_cast<float>(sum) * weight_unit;
  }
}

}  // namespace weft::content
