#include "parser/html/white_space.hpp"

#include <array>

#include "core/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "parser/html/white_space.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::HWY_NAMESPACE {
namespace {

HWY_INLINE uint64_t low_bits(size_t count) { return (uint64_t{1} << count) - 1; }

// For each 8-bit mask, the positions of its set bits.
[[maybe_unused]] constexpr auto chosen_places = [] {
  std::array<std::array<uint8_t, 8>, 256> table{};
  for (size_t choice = 0; choice < table.size(); ++choice) {
    size_t count = 0;
    for (uint8_t place = 0; place < 8; ++place) {
      if ((choice >> place & 1) != 0) table[choice][count++] = place;
    }
  }
  return table;
}();

// Writes the bytes whose bits are set, side by side, and then anything up to the size of a vector.
HWY_INLINE void store_chosen(Bytes bytes, uint64_t choice, uint8_t* out) {
#if HWY_TARGET == HWY_AVX3_DL || HWY_TARGET == HWY_SCALAR
  hn::StoreU(hn::CompressBits(bytes, reinterpret_cast<const uint8_t*>(&choice)), lanes, out);
#else
  // This target has no instruction to compress bytes, and a table is faster than Highway's emulation.
  const hn::Full64<uint8_t> eight;
  uint8_t all[lane_count];
  hn::StoreU(bytes, lanes, all);
#pragma GCC unroll 8
  for (size_t i = 0; i < lane_count; i += 8) {
    const auto part = static_cast<uint8_t>(choice >> i);
    hn::StoreU(hn::TableLookupBytes(hn::LoadU(eight, all + i), hn::LoadU(eight, chosen_places[part].data())),
               eight, out);
    out += hwy::PopCount(part);
  }
#endif
}

// Writes a block without the white space that follows white space, and returns a bit for each byte kept.
HWY_INLINE uint64_t collapse_block(const char* block, char* out, uint64_t& after_space) {
  constexpr uint64_t all_lanes = ~uint64_t{0} >> (block_bytes - lane_count);
  uint64_t kept = 0;
  for (size_t i = 0; i < block_bytes; i += lane_count) {
    const Bytes bytes = load(block + i);
    const ByteMask is_space = white_space(bytes);
    const uint64_t spaces = to_bits(is_space);
    const uint64_t keep = ~(spaces & (spaces << 1 | after_space)) & all_lanes;
    after_space = spaces >> (lane_count - 1);

    store_chosen(hn::IfThenElse(is_space, hn::Set(lanes, ' '), bytes), keep, reinterpret_cast<uint8_t*>(out));
    out += hwy::PopCount(keep);
    kept |= keep << i;
  }
  return kept;
}

// The text is read in stretches, and a stretch's positions are moved after it. Moving those of each block at
// once would mispredict a branch for nearly every block.
size_t collapse(std::string_view text, char* out, std::span<uint32_t> positions,
                std::span<uint32_t> more_positions) {
  constexpr size_t stretch_blocks = 128;
  std::array<uint64_t, stretch_blocks> kept;
  std::array<size_t, stretch_blocks> written_before;
  uint64_t after_space = 1;
  size_t written = 0;
  for (size_t at = 0; at <= text.size();) {
    const size_t start = at;
    for (size_t block = 0; block < stretch_blocks && at <= text.size(); ++block, at += block_bytes) {
      const size_t rest = text.size() - at;
      kept[block] = rest >= block_bytes ? collapse_block(text.data() + at, out + written, after_space)
                                        : collapse_block(PaddedBlock(text.data() + at, rest).bytes,
                                                         out + written, after_space) &
                                              low_bits(rest);
      written_before[block] = written;
      written += hwy::PopCount(kept[block]);
    }
    for (std::span<uint32_t>* list : {&positions, &more_positions}) {
      auto next = list->begin();
      for (; next != list->end() && *next < at; ++next) {
        const size_t block = (*next - start) / block_bytes;
        *next = written_before[block] + hwy::PopCount(kept[block] & low_bits(*next % block_bytes));
      }
      *list = {next, list->end()};
    }
  }
  return written;
}

}  // namespace
}  // namespace weft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft {

HWY_EXPORT(collapse);
size_t html::collapse_white_space(std::string_view text, char* out, std::span<uint32_t> positions,
                                  std::span<uint32_t> more_positions) {
  return HWY_DYNAMIC_DISPATCH(collapse)(text, out, positions, more_positions);
}

}  // namespace weft
#endif
