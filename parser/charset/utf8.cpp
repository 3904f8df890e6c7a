#include "parser/charset/utf8.hpp"

#include <algorithm>

#include "core/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "parser/charset/utf8.cpp"
#include <hwy/foreach_target.h>

#include "core/simd/block-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::HWY_NAMESPACE {
namespace {

using charset::Utf8;

// Whether a byte is valid UTF-8 depends only on the three bytes before it.
constexpr size_t context_bytes = 3;

// The Unicode Standard's table of well-formed UTF-8 byte sequences, as comparisons.
HWY_INLINE ByteMask ill_formed(const char* at) {
  const Bytes byte = load(at);
  const Bytes previous = load(at - 1);
  const ByteMask must_continue =
      hn::Or(above(previous, 0xBF), hn::Or(above(load(at - 2), 0xDF), above(load(at - 3), 0xEF)));
  const ByteMask continues = equal(hn::And(byte, hn::Set(lanes, 0xC0)), 0x80);
  const ByteMask never_used = hn::Or(equal(hn::And(byte, hn::Set(lanes, 0xFE)), 0xC0), above(byte, 0xF4));
  const ByteMask overlong = hn::Or(hn::And(equal(previous, 0xE0), below(byte, 0xA0)),
                                   hn::And(equal(previous, 0xF0), below(byte, 0x90)));
  const ByteMask surrogate = hn::And(equal(previous, 0xED), above(byte, 0x9F));
  const ByteMask too_large = hn::And(equal(previous, 0xF4), above(byte, 0x8F));
  return hn::Or(hn::Or(hn::Xor(must_continue, continues), never_used),
                hn::Or(overlong, hn::Or(surrogate, too_large)));
}

// Several blocks are checked at a time, so that scattered non-ASCII characters cost few mispredicted
// branches.
constexpr size_t stride_bytes = 4 * block_bytes;

HWY_INLINE Utf8 check_stride(const char* at) {
  Bytes all = load(at - context_bytes);
  for (size_t i = 0; i < stride_bytes; i += lane_count) all = hn::Or(all, load(at + i));
  for (size_t i = 1; i < context_bytes; ++i) all = hn::Or(all, load(at - i));
  if (hn::AllFalse(lanes, above(all, 0x7F))) return Utf8::ascii;
  ByteMask errors = ill_formed(at);
  for (size_t i = lane_count; i < stride_bytes; i += lane_count) errors = hn::Or(errors, ill_formed(at + i));
  return hn::AllFalse(lanes, errors) ? Utf8::valid : Utf8::invalid;
}

// Checks the first or last stride in a padded copy, since its neighbours lie outside `bytes`. They count as
// ASCII.
Utf8 check_edge(std::string_view bytes, size_t at) {
  char copy[context_bytes + stride_bytes] = {};
  const size_t context = std::min(at, context_bytes);
  bytes.copy(copy + context_bytes - context, context + stride_bytes, at - context);
  return check_stride(copy + context_bytes);
}

Utf8 check(std::string_view bytes) {
  Utf8 worst = check_edge(bytes, 0);
  size_t at = stride_bytes;
  for (; at + stride_bytes <= bytes.size(); at += stride_bytes)
    worst = std::max(worst, check_stride(bytes.data() + at));
  return at <= bytes.size() ? std::max(worst, check_edge(bytes, at)) : worst;
}

}  // namespace
}  // namespace weft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft {

HWY_EXPORT(check);
charset::Utf8 charset::check_utf8(std::string_view bytes) { return HWY_DYNAMIC_DISPATCH(check)(bytes); }

}  // namespace weft
#endif
