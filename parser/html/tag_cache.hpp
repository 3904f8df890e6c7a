#pragma once

#include <array>

#include "parser/html/elements.hpp"

namespace weft::html {

// What the bytes after a "<" say about a tag.
struct TagStart {
  Element element;
  uint8_t name_size = 0;  // 0 if the bytes start no tag, or do not hold all of its name.
  bool is_end_tag = false;
};

// Remembers what the first eight bytes of recent tags mean. A site has few of them, such as "span cla" and
// "/td>", so most tags are known without finding the end of their name, folding its case or looking it up.
class TagCache {
 public:
  // `size` bytes follow the "<", up to and with a ">". At least eight must be readable.
  [[gnu::always_inline]] const TagStart& find(const char* bytes, size_t size) {
    uint64_t word;
    std::memcpy(&word, bytes, sizeof word);
    word &= first_bytes[std::min(size, sizeof word)];
    Entry& entry = entries_[word * 0x9E3779B97F4A7C15 >> (64 - slot_bits)];
    if (entry.word != word) [[unlikely]]
      entry = read(word);
    return entry.tag;
  }

 private:
  struct Entry {
    uint64_t word = 0;
    TagStart tag;
  };

  static constexpr unsigned slot_bits = 11;
  static constexpr std::array<uint64_t, 9> first_bytes = [] {
    std::array<uint64_t, 9> masks{};
    for (size_t count = 1; count < masks.size(); ++count) masks[count] = masks[count - 1] << 8 | 0xFF;
    return masks;
  }();

  static Entry read(uint64_t word);

  std::array<Entry, 1 << slot_bits> entries_;
};

}  // namespace weft::html
