#pragma once

#include <array>
#include <vector>

#include "core/hash.hpp"
#include "core/prefetch.hpp"

namespace weft {

// A Bloom filter whose bits for a key lie in one cache line. At capacity about one new key in a hundred
// looks known.
class BloomFilter {
 public:
  BloomFilter() : BloomFilter(0) {}
  explicit BloomFilter(size_t capacity) : lines_(capacity * bits_per_key / 512 + 1) {}

  size_t capacity() const { return lines_.size() * 512 / bits_per_key; }

  void clear() { lines_.assign(lines_.size(), {}); }

  void add(const Hash128& key) {
    Line& line = lines_[line_of(key)];
    for (size_t word = 0; word < 8; ++word) line.words[word] |= bit_of(key, word);
  }

  bool may_contain(const Hash128& key) const {
    const Line& line = lines_[line_of(key)];
    uint64_t missing = 0;
    for (size_t word = 0; word < 8; ++word) missing |= bit_of(key, word) & ~line.words[word];
    return missing == 0;
  }

  void prefetch(const Hash128& key) const { prefetch_line(&lines_[line_of(key)]); }

 private:
  static constexpr size_t bits_per_key = 10;

  struct alignas(64) Line {
    std::array<uint64_t, 8> words{};
  };

  size_t line_of(const Hash128& key) const { return (key.high & UINT32_MAX) * lines_.size() >> 32; }
  static uint64_t bit_of(const Hash128& key, size_t word) {
    return uint64_t{1} << (key.low >> (6 * word) & 63);
  }

  std::vector<Line> lines_;
};

}  // namespace weft
