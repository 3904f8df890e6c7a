#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/ascii.hpp"
#include "core/buffer.hpp"

namespace weft {

// The bytes to percent-encode: controls, everything past "~", and those named.
class EncodeSet {
 public:
  constexpr explicit EncodeSet(std::string_view also) {
    for (size_t byte = 0; byte < members_.size(); ++byte) members_[byte] = byte < ' ' || byte > '~';
    for (const char c : also) members_[static_cast<unsigned char>(c)] = true;
  }
  constexpr bool contains(char c) const { return members_[static_cast<unsigned char>(c)]; }

 private:
  std::array<bool, 256> members_{};
};

// URL Standard 1.3.
inline constexpr EncodeSet fragment_encode_set(" \"<>`");
inline constexpr EncodeSet path_encode_set(" \"#<>?^`{}");
inline constexpr EncodeSet query_encode_set(" \"#<>'");

// "%2F"
constexpr std::array<char, 3> percent_escape(char c) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  const auto byte = static_cast<unsigned char>(c);
  return {'%', digits[byte >> 4], digits[byte & 15]};
}

inline void append_percent_encoded(std::string_view bytes, const EncodeSet& set, Buffer& out) {
  char* const start = out.prepare(bytes.size() * 3);
  char* end = start;
  for (const char c : bytes) {
    if (set.contains(c)) {
      end = std::copy_n(percent_escape(c).data(), 3, end);
    } else {
      *end++ = c;
    }
  }
  out.commit(end - start);
}

inline std::string percent_encoded(std::string_view bytes, const EncodeSet& set) {
  Buffer out;
  append_percent_encoded(bytes, set, out);
  return std::string(out.view());
}

// The byte that the escape at the start of `text` stands for, or -1 if there is none.
constexpr int escaped_byte(std::string_view text) {
  if (text.size() < 3 || text[0] != '%') return -1;
  const int high = ascii::hex_value(text[1]);
  const int low = ascii::hex_value(text[2]);
  return high < 0 || low < 0 ? -1 : high * 16 + low;
}

// A "%" that starts no escape stays as it is.
inline std::string percent_decoded(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const int byte = escaped_byte(text);
    bytes += byte < 0 ? text.front() : static_cast<char>(byte);
    text.remove_prefix(byte < 0 ? 1 : 3);
  }
  return bytes;
}

}  // namespace weft
