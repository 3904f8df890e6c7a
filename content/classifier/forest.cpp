#include "content/classifier/forest.hpp"

#include <cmath>

#include "core/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "content/classifier/forest.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::HWY_NAMESPACE {
namespace {

using content::FeatureTable;
using content::Tree;

#if HWY_TARGET == HWY_SCALAR

void sum_leaves(std::span<const Tree> forest, const FeatureTable::Tile& tile, size_t rows, int16_t* sums) {
  for (size_t row = 0; row < rows; ++row) {
    sums[row] = 0;
    for (const Tree& tree : forest) sums[row] += tree.leaf_of(tile, row);
  }
}

#else

// One instruction looks up 16 leaves, so the first two answers choose among four look-ups.
HWY_INLINE Bytes leaves_of(const Tree& tree, const FeatureTable::Tile& tile, size_t first_row) {
  static_assert(Tree::depth == 6);
  const auto answer = [&](size_t level) HWY_ATTR {
    return above(hn::LoadU(lanes, &tile[tree.features[level]][first_row]), tree.thresholds[level]);
  };
  const auto bit = [&](size_t level)
                       HWY_ATTR { return hn::IfThenElseZero(answer(level), hn::Set(lanes, 32 >> level)); };
  const Bytes index = hn::Or(hn::Or(bit(2), bit(3)), hn::Or(bit(4), bit(5)));
  const auto quarter = [&](size_t number) HWY_ATTR {
    return hn::TableLookupBytes(
        hn::LoadDup128(lanes, reinterpret_cast<const uint8_t*>(&tree.leaves[16 * number])), index);
  };
  const ByteMask second = answer(1);
  return hn::IfThenElse(answer(0), hn::IfThenElse(second, quarter(3), quarter(2)),
                        hn::IfThenElse(second, quarter(1), quarter(0)));
}

void sum_leaves(std::span<const Tree> forest, const FeatureTable::Tile& tile, size_t rows, int16_t* sums) {
  const hn::Repartition<int16_t, ByteLanes> wide;
  const hn::Rebind<int8_t, decltype(wide)> narrow;
  const hn::RebindToSigned<ByteLanes> signed_lanes;
  for (size_t first = 0; first < rows; first += lane_count) {
    auto low = hn::Zero(wide);
    auto high = hn::Zero(wide);
    for (const Tree& tree : forest) {
      const auto leaves = hn::BitCast(signed_lanes, leaves_of(tree, tile, first));
      low = hn::Add(low, hn::PromoteTo(wide, hn::LowerHalf(narrow, leaves)));
      high = hn::Add(high, hn::PromoteTo(wide, hn::UpperHalf(narrow, leaves)));
    }
    hn::StoreU(low, wide, sums + first);
    hn::StoreU(high, wide, sums + first + lane_count / 2);
  }
}

#endif

}  // namespace
}  // namespace weft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft {

HWY_EXPORT(sum_leaves);

void content::predict(std::span<const Tree> forest, const FeatureTable& table, std::vector<float>& logits) {
  constexpr size_t most_trees_in_a_sum = 256;  // Their leaves add up to no more than 16 bits hold.
  logits.assign(table.rows(), 0);
  std::array<int16_t, FeatureTable::tile_rows> sums{};
  for (size_t first = 0; first < logits.size(); first += sums.size()) {
    const size_t rows = std::min(sums.size(), logits.size() - first);
    for (size_t tree = 0; tree < forest.size(); tree += most_trees_in_a_sum) {
      const auto trees = forest.subspan(tree, std::min(most_trees_in_a_sum, forest.size() - tree));
      HWY_DYNAMIC_DISPATCH(sum_leaves)(trees, table.tiles()[first / sums.size()], rows, sums.data());
      for (size_t row = 0; row < rows; ++row)
        logits[first + row] += static_cast<float>(sums[row]) * Tree::leaf_unit;
    }
  }
}

float content::probability_of(float logit) { return 1 / (1 + std::exp(-logit)); }

}  // namespace weft
#endif
