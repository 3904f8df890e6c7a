#include "parser/html/markup_index.hpp"

#include "core/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "parser/html/markup_index.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::HWY_NAMESPACE {
namespace {

struct Classes {
  uint64_t less = 0;
  uint64_t greater = 0;
  uint64_t double_quote = 0;
  uint64_t single_quote = 0;
  uint64_t space_or_equals = 0;
  uint64_t slash = 0;
  uint64_t ampersand_or_nul = 0;
  uint64_t carriage_return = 0;
};

HWY_INLINE Classes classify(const char* block) {
  Classes is;
#pragma GCC unroll 4
  for (size_t i = 0; i < block_bytes; i += lane_count) {
    const Bytes bytes = load(block + i);
    is.less |= to_bits(equal(bytes, '<')) << i;
    is.greater |= to_bits(equal(bytes, '>')) << i;
    is.double_quote |= to_bits(equal(bytes, '"')) << i;
    is.single_quote |= to_bits(equal(bytes, '\'')) << i;
    is.space_or_equals |= to_bits(hn::Or(white_space(bytes), equal(bytes, '='))) << i;
    is.slash |= to_bits(equal(bytes, '/')) << i;
    is.ampersand_or_nul |= to_bits(hn::Or(equal(bytes, '&'), equal(bytes, 0))) << i;
    is.carriage_return |= to_bits(equal(bytes, '\r')) << i;
  }
  return is;
}

// For each bit in `starts`, finds the first bit in `stops` from there on, even in a later block. Adding a
// start bit to the inverted stops makes a carry that ripples up to the next stop.
struct FirstAfter {
  uint64_t carry = 0;

  HWY_INLINE uint64_t operator()(uint64_t starts, uint64_t stops) {
    uint64_t sum;
    carry = __builtin_add_overflow(starts | carry, ~stops, &sum);
    return sum & stops;
  }
};

// Writes many offsets at a time, wanted or not, because a branch for each would often be mispredicted.
HWY_INLINE uint32_t* write_offsets(uint64_t bits, uint32_t base, uint32_t* out) {
  const size_t count = hwy::PopCount(bits);
#if HWY_TARGET == HWY_AVX3_DL
  if (const hn::ScalableTag<uint32_t> wide; count <= hn::Lanes(wide)) [[likely]] {
    const Bytes offsets = hn::CompressBits(hn::Iota(lanes, 0), reinterpret_cast<const uint8_t*>(&bits));
    hn::StoreU(hn::Add(hn::PromoteTo(wide, hn::LowerHalf(hn::LowerHalf(offsets))), hn::Set(wide, base)), wide,
               out);
    return out + count;
  }
#endif
  uint32_t* const end = out + count;
  do {
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      *out++ = base + std::countr_zero(bits | uint64_t{1} << 63);
      bits &= bits - 1;
    }
  } while (bits != 0);
  return end;
}

class Indexer {
 public:
  Indexer(const html::MarkupIndex& index, html::Bitmap brackets) : index_(index), brackets_(brackets) {}

  HWY_INLINE void add(const char* block, size_t number) {
    const Classes is = classify(block);
    brackets_.words[number] = opening_(is.greater, is.less) | closing_(is.less, is.greater);
    index_.needs_care.words[number] = is.ampersand_or_nul | maybe_quoted(is);
    index_.name_ends.words[number] = is.space_or_equals | is.slash | is.greater;
    index_.quotes.words[number] = is.double_quote;
    index_.escapes.words[number] = is.ampersand_or_nul | is.carriage_return;
  }

 private:
  // Finds each ">" that may be inside a quoted value. A quote can open a value only after "=" or white space,
  // so a ">" is marked if the last double quote or the last single quote before it stands in such a place.
  HWY_INLINE uint64_t maybe_quoted(const Classes& is) {
    const uint64_t may_open = is.space_or_equals << 1 | may_open_next_;
    may_open_next_ = is.space_or_equals >> 63;
    return is.greater & (in_double_(is.double_quote & may_open, (is.double_quote & ~may_open) | is.greater) |
                         in_single_(is.single_quote & may_open, (is.single_quote & ~may_open) | is.greater));
  }

  html::MarkupIndex index_;
  html::Bitmap brackets_;
  FirstAfter opening_{.carry = 1};
  FirstAfter closing_;
  FirstAfter in_double_;
  FirstAfter in_single_;
  uint64_t may_open_next_ = 0;
};

void fill_index(std::string_view page, const html::MarkupIndex& index, html::Bitmap brackets) {
  Indexer indexer(index, brackets);
  const size_t blocks = page.size() / block_bytes;
  for (size_t i = 0; i < blocks; ++i) indexer.add(page.data() + i * block_bytes, i);
  indexer.add(PaddedBlock(page.data() + blocks * block_bytes, page.size() % block_bytes).bytes, blocks);

  uint32_t* out = index.brackets;
  for (size_t i = 0; i <= blocks; ++i) out = write_offsets(brackets.words[i], i * block_bytes, out);
  std::fill_n(out, 3, page.size());
}

}  // namespace
}  // namespace weft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft {

HWY_EXPORT(fill_index);

html::MarkupIndex html::index_markup(std::string_view page, Buffer& storage) {
  MarkupIndex index;
  Bitmap brackets;
  const auto bitmaps = {&brackets, &index.needs_care, &index.name_ends, &index.quotes, &index.escapes};
  const size_t words = page.size() / 64 + 2;
  const size_t most_brackets = page.size() + 32;
  auto* free = reinterpret_cast<uint64_t*>(
      storage.prepare(bitmaps.size() * words * sizeof(uint64_t) + most_brackets * sizeof(uint32_t)));
  for (Bitmap* bitmap : bitmaps) {
    bitmap->words = free;
    free += words;
    free[-1] = 0;
  }
  index.brackets = reinterpret_cast<uint32_t*>(free);
  HWY_DYNAMIC_DISPATCH(fill_index)(page, index, brackets);
  return index;
}

}  // namespace weft
#endif
