#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace weft::content {

// A byte for each feature of each block. Blocks are stored 64 to a tile, so that one vector instruction
// tests a feature of them all.
class FeatureTable {
 public:
  static constexpr size_t tile_rows = 64;
  static constexpr size_t most_features = 160;
  struct alignas(tile_rows) Column : std::array<uint8_t, tile_rows> {};
  using Tile = std::array<Column, most_features>;

  void resize(size_t rows) {
    rows_ = rows;
    if (tiles_.size() < tile_count()) tiles_.resize(tile_count());
  }
  size_t rows() const { return rows_; }
  std::span<const Tile> tiles() const { return std::span(tiles_).first(tile_count()); }

  // The row's next feature is tile_rows bytes further on.
  uint8_t* cell(size_t row, size_t feature) {
    return reinterpret_cast<uint8_t*>(tiles_[row / tile_rows].data()) + feature * tile_rows + row % tile_rows;
  }

 private:
  size_t tile_count() const { return (rows_ + tile_rows - 1) / tile_rows; }

  std::vector<Tile> tiles_;
  size_t rows_ = 0;
};

// An oblivious decision tree: it asks every block the same questions, and the answers are the bits of the
// index of a leaf, the first answer highest. Each question is whether a feature is above a threshold.
struct Tree {
  static constexpr size_t depth = 6;
  static constexpr float leaf_unit = 1.0F / 128;  // Of a logit.

  std::array<uint8_t, depth> features{};
  std::array<uint8_t, depth> thresholds{};
  std::array<int8_t, 1 << depth> leaves{};

  int8_t leaf_of(const FeatureTable::Tile& tile, size_t row) const {
    size_t index = 0;
    for (size_t level = 0; level < depth; ++level)
      index = 2 * index + (tile[features[level]][row] > thresholds[level] ? 1 : 0);
    return leaves[index];
  }
};

// Gives each row the sum of its leaves, which is the logit of its being main content.
void predict(std::span<const Tree> forest, const FeatureTable& table, std::vector<float>& logits);

float probability_of(float logit);

}  // namespace weft::content
