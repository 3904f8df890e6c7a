// Helpers for reading text in blocks of 64 bytes, one bit of a word for each byte.
// Highway includes this once for each instruction set, hence the unusual guard.
#if defined(WEFT_SIMD_BLOCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_SIMD_BLOCK_INL
#undef WEFT_SIMD_BLOCK_INL
#else
#define WEFT_SIMD_BLOCK_INL
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace weft::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr size_t block_bytes = 64;
using ByteLanes = hn::CappedTag<uint8_t, block_bytes>;
using Bytes = hn::Vec<ByteLanes>;
using ByteMask = hn::Mask<ByteLanes>;
inline constexpr ByteLanes lanes;
inline constexpr size_t lane_count = hn::MaxLanes(lanes);

HWY_INLINE Bytes load(const char* at) { return hn::LoadU(lanes, reinterpret_cast<const uint8_t*>(at)); }
HWY_INLINE ByteMask equal(Bytes bytes, uint8_t value) { return hn::Eq(bytes, hn::Set(lanes, value)); }
HWY_INLINE ByteMask above(Bytes bytes, uint8_t value) { return hn::Gt(bytes, hn::Set(lanes, value)); }
HWY_INLINE ByteMask below(Bytes bytes, uint8_t value) { return hn::Lt(bytes, hn::Set(lanes, value)); }

HWY_INLINE ByteMask white_space(Bytes bytes) {
#if HWY_TARGET == HWY_SCALAR
  const ByteMask control =
      hn::AndNot(equal(bytes, '\v'), hn::And(above(bytes, '\b'), below(bytes, '\r' + 1)));
  return hn::Or(control, equal(bytes, ' '));
#else
  // No two white space characters share their low four bits.
  alignas(16) static constexpr uint8_t by_low_bits[16] = {' ', 0,    0,    0, 0,    0,    0, 0,
                                                          0,   '\t', '\n', 0, '\f', '\r', 0, 0};
  const Bytes low_bits = hn::And(bytes, hn::Set(lanes, 15));
  return hn::Eq(bytes, hn::TableLookupBytes(hn::LoadDup128(lanes, by_low_bits), low_bits));
#endif
}

HWY_INLINE uint64_t to_bits(ByteMask mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(lanes, mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

// The last bytes of a text, which do not fill a block, followed by spaces.
struct PaddedBlock {
  PaddedBlock(const char* rest, size_t size) {
    std::memset(bytes, ' ', block_bytes);
    if (size > 0) std::memcpy(bytes, rest, size);
  }
  char bytes[block_bytes];
};

}  // namespace weft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
