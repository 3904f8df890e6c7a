#include "core/url_resolver.hpp"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include <bit>

#include "core/percent.hpp"
#include "core/url_parser.hpp"

namespace weft {
namespace {

constexpr size_t not_plain = std::string_view::npos;

// An ordinary byte stands for itself anywhere in a path or query: a letter, a digit or one of "-./_", but
// not a dot that follows a slash. skip_ordinary() finds the next byte that may be something else.
size_t skip_ordinary_scalar(std::string_view text, size_t at) {
  static constexpr EncodeSet unusual(" !\"#$%&'()*+,:;<=>?@[\\]^`{|}~");
  while (at < text.size() && !unusual.contains(text[at]) &&
         !(text[at] == '.' && at > 0 && text[at - 1] == '/'))
    ++at;
  return at;
}

#if defined(__SSE2__)

__m128i in_range(__m128i bytes, char low, char high) {
  const __m128i shifted = _mm_add_epi8(bytes, _mm_set1_epi8(static_cast<char>(-128 - low)));
  return _mm_cmplt_epi8(shifted, _mm_set1_epi8(static_cast<char>(-127 + high - low)));
}

// Returns one bit for each byte that is not ordinary. The first byte is taken not to follow a slash.
inline unsigned unusual_bits(__m128i bytes) {
  const auto equal = [&](char c) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c)); };
  const __m128i letters = in_range(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 'z');
  const __m128i ordinary = _mm_or_si128(_mm_or_si128(letters, in_range(bytes, '-', '9')), equal('_'));
  const __m128i leading_dots = _mm_and_si128(equal('.'), _mm_slli_si128(equal('/'), 1));
  return _mm_movemask_epi8(_mm_andnot_si128(leading_dots, ordinary)) ^ 0xFFFF;
}

// Loads overlap, so that none reads past the end and every pair of neighbours is seen together.
inline size_t skip_ordinary(std::string_view text, size_t at) {
  const size_t size = text.size();
  if (size < 8) return skip_ordinary_scalar(text, at);
  if (size < 16) {
    const unsigned halves =
        unusual_bits(_mm_unpacklo_epi64(_mm_loadu_si64(text.data()), _mm_loadu_si64(text.data() + size - 8)));
    const unsigned bits = (halves & 0xFF) | (halves >> 8) << (size - 8) | 1U << size;
    return at + std::countr_zero(bits >> at);
  }
  while (at < size) {
    const size_t block = std::min(at - (at > 0 ? 1 : 0), size - 16);
    const unsigned bits =
        unusual_bits(_mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data() + block))) >> (at - block);
    if (bits != 0) return at + std::countr_zero(bits);
    at = block + 16;
  }
  return size;
}

#else

size_t skip_ordinary(std::string_view text, size_t at) { return skip_ordinary_scalar(text, at); }

#endif

size_t plain_query_end(std::string_view text, size_t at) {
  while (at < text.size() && !query_encode_set.contains(text[at])) ++at;
  return at == text.size() || text[at] == '#' ? at : not_plain;
}

// Finds the end of the path and query that begin at `at`, or `not_plain` if the parser would change them.
size_t plain_end(std::string_view text, size_t at) {
  for (bool past_scheme = false;; ++at) {
    at = skip_ordinary(text, at);
    if (at == text.size() || text[at] == '#') return at;
    const char c = text[at];
    if (c == '?') return plain_query_end(text, at);
    if (c == '\\' || path_encode_set.contains(c)) return not_plain;
    const bool dot = c == '.' || escaped_byte(text.substr(at)) == '.';
    if (dot && (at == 0 || text[at - 1] == '/')) return not_plain;
    if (c == ':' && !past_scheme) {
      past_scheme = text.find('/') < at;
      if (!past_scheme) return not_plain;
    }
  }
}

// Finds the slash after the host name that begins at `at`, or `not_plain` if the parser would change the
// name.
size_t plain_host_end(std::string_view text, size_t at) {
  size_t last_label = at;
  for (; at < text.size() && text[at] != '/'; ++at) {
    const char c = text[at];
    if (c == '.') {
      last_label = at + 1;
    } else if ((c < 'a' || c > 'z') && !ascii::is_digit(c) && c != '-') {
      return not_plain;
    }
  }
  // An IPv4 address ends in a label that begins with a digit, or in a dot.
  return at < text.size() && ascii::is_alpha(text[last_label]) ? at : not_plain;
}

size_t host_start(std::string_view reference) {
  if (reference.starts_with("https://")) return 8;
  if (reference.starts_with("http://")) return 7;
  return reference.starts_with("//") ? 2 : 0;
}

void append_both(std::string_view head, std::string_view tail, Buffer& out) {
  char* const start = out.prepare(head.size() + tail.size());
  std::memcpy(start, head.data(), head.size());
  std::memcpy(start + head.size(), tail.data(), tail.size());
  out.commit(head.size() + tail.size());
}

}  // namespace

void UrlResolver::reset(const Url& base, QueryEncoder encoder) {
  base_ = base.str();
  encoder_ = std::move(encoder);
  directory_ends_.clear();
  for (size_t at = base.view().origin().size(); at < base_.size() && base_[at] != '?'; ++at) {
    if (base_[at] == '/') directory_ends_.push_back(at + 1);
  }
}

bool UrlResolver::append(std::string_view reference, Buffer& out) const {
  if (reference.empty() || reference.front() == '#') {
    out.append(base_);
    return true;
  }
  if (append_plain(reference, out)) return true;
  const UrlView base(base_);
  return append_parsed_url(reference, &base, encoder_, out);
}

// A reference is plain if it is already in canonical spelling. Its URL is then a prefix of the base (the
// head) followed by a part of the reference (the piece).
bool UrlResolver::append_plain(std::string_view reference, Buffer& out) const {
  const std::string_view base = base_;
  const size_t origin_size = directory_ends_.front() - 1;
  size_t head_size = 0;
  size_t piece_at = 0;
  size_t path_at = 0;
  if (const size_t host_at = host_start(reference); host_at != 0) {
    if (host_at == 2) head_size = base[4] == 's' ? 6 : 5;
    const bool same_origin = reference.starts_with(base.substr(0, origin_size + 1));
    path_at = same_origin ? origin_size : plain_host_end(reference, host_at);
    if (path_at == not_plain) return false;
  } else if (reference.front() == '/') {
    head_size = origin_size;
  } else {
    size_t level = directory_ends_.size() - 1;
    if (reference.starts_with("./")) path_at = 2;
    for (; reference.substr(path_at).starts_with("../"); path_at += 3) level -= level > 0 ? 1 : 0;
    if (reference.front() == '?' || (path_at == 0 && reference.front() == '.')) return false;
    head_size = directory_ends_[level];
    piece_at = path_at;
  }
  const size_t end = plain_end(reference, path_at);
  if (end == not_plain) return false;
  append_both(base.substr(0, head_size), reference.substr(piece_at, end - piece_at), out);
  return true;
}

}  // namespace weft
