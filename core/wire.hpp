#pragma once

#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "core/buffer.hpp"
#include "core/error.hpp"
#include "core/time.hpp"

// The basic encodings that all stored values are built from: see docs/format.md.
namespace weft::wire {

static_assert(std::endian::native == std::endian::little,
              "fixed-width values are stored as they lie in memory");

template <typename Number>
inline constexpr size_t most_number_bytes = (sizeof(Number) * 8 + 6) / 7;

// Writes into room that the caller has made, and returns the end of what it wrote.
inline char* write_number(char* out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) *out++ = static_cast<char>(number | 0x80);
  *out++ = static_cast<char>(number);
  return out;
}

inline void put_number(Buffer& out, uint64_t number) {
  char* const start = out.prepare(most_number_bytes<uint64_t>);
  out.commit(write_number(start, number) - start);
}

inline void put_text(Buffer& out, std::string_view text) {
  put_number(out, text.size());
  out.append(text);
}

inline void put_time(Buffer& out, WallTime time) { put_number(out, time.time_since_epoch().count()); }

template <typename T>
std::string_view bytes_of(const T& value) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// The bytes of a vector's or span's values, as they lie in memory. values_in() reads them back.
template <typename Values>
std::string_view bytes_of_all(const Values& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof *values.data()};
}

template <typename Value>
std::vector<Value> values_in(std::string_view bytes) {
  std::vector<Value> values(bytes.size() / sizeof(Value));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Value));
  return values;
}

// Eight little-endian bytes for each number. Reader::fixed<uint64_t>() reads one back.
template <typename... Numbers>
void put_fixed64(Buffer& out, Numbers... numbers) {
  (out.append(bytes_of(uint64_t{numbers})), ...);
}

// Numbers as big-endian bytes, so that keys sort as the numbers do.
template <typename... Numbers>
std::string key(Numbers... numbers) {
  std::string bytes;
  (bytes.append(bytes_of(__builtin_bswap64(numbers))), ...);
  return bytes;
}

inline size_t common_prefix(std::string_view a, std::string_view b) {
  const size_t most = std::min(a.size(), b.size());
  size_t same = 0;
  for (; same + 8 <= most; same += 8) {
    uint64_t x = 0;
    uint64_t y = 0;
    std::memcpy(&x, a.data() + same, 8);
    std::memcpy(&y, b.data() + same, 8);
    if (x != y) return same + std::countr_zero(x ^ y) / 8;
  }
  while (same < most && a[same] == b[same]) ++same;
  return same;
}

// Stores `text` as the length of the prefix that it shares with `previous`, then the rest of it.
inline void put_difference(Buffer& out, std::string_view text, std::string_view previous) {
  const size_t shared = common_prefix(text, previous);
  put_number(out, shared);
  put_text(out, text.substr(shared));
}

class Malformed : public Error {
 public:
  Malformed() : Error("stored data is malformed") {}
};

// Takes values off the front of some bytes, which the views that it returns borrow. Throws Malformed.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  std::string_view bytes(size_t count) {
    if (count > rest_.size()) throw Malformed();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  uint64_t number() {
    if (!rest_.empty() && static_cast<uint8_t>(rest_.front()) < 0x80) [[likely]]
      return static_cast<uint8_t>(bytes(1)[0]);
    return long_number();
  }

  // A number less than `limit`, such as one of an enumeration's values.
  template <typename T = size_t>
  T below(uint64_t limit) {
    const uint64_t value = number();
    if (value >= limit) throw Malformed();
    return static_cast<T>(value);
  }

  // The length of a list. Each item takes at least a byte, so a damaged length can't cause a huge allocation.
  size_t count() { return below(rest_.size()); }

  std::string_view text() { return bytes(number()); }

  WallTime time() { return WallTime(std::chrono::milliseconds(number())); }

  std::string difference(std::string_view previous) {
    std::string whole(previous.substr(0, below(previous.size() + 1)));
    whole += text();
    return whole;
  }

  template <typename T>
  T fixed() {
    T value;
    std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
    return value;
  }

  uint64_t key_part() { return __builtin_bswap64(fixed<uint64_t>()); }

 private:
  uint64_t long_number() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(bytes(1)[0]);
      value |= static_cast<uint64_t>(byte & 0x7F) << shift;
      if (byte < 0x80) return value;
    }
    throw Malformed();
  }

  std::string_view rest_;
};

}  // namespace weft::wire
