#pragma once

#include "parser/html/outline_tag.hpp"

namespace weft::html {

// Remembers what recent start tags mean for the outline. A page repeats a few hundred of them, such as
// <td class="price">, and so does the rest of its site. So most tags are known without reading an attribute.
//
// A tag's source runs from after its "<" to its ">", and holds no NUL. At least 32 bytes must be readable
// from its start. The results last until the next add().
class OutlineTagCache {
 public:
  [[gnu::always_inline]] const OutlineTag* find(std::string_view source) const {
    const Head head = head_of(source);
    const Entry& entry = entries_[slot_of(head, source)];
    const uint64_t difference = (entry.head[0] ^ head[0]) | (entry.head[1] ^ head[1]) |
                                (entry.head[2] ^ head[2]) | (entry.head[3] ^ head[3]);
    // A shorter source ends within its head, since it has only one ">".
    if (difference != 0 || (source.size() > sizeof head && entry.rest != source.substr(sizeof head)))
      return nullptr;
    return &entry.tag;
  }

  const OutlineTag& add(std::string_view source, Element element, std::string_view name,
                        const Attributes& attributes);

 private:
  using Head = std::array<uint64_t, 4>;  // The first bytes of a source, and then zeros.

  struct alignas(64) Entry {
    Head head{};
    OutlineTag tag;
    std::string_view rest;
  };

  static constexpr unsigned slot_bits = 10;

  [[gnu::always_inline]] static Head head_of(std::string_view source) {
    static constexpr std::array<uint64_t, 8> ones_then_zeros{~uint64_t{0}, ~uint64_t{0}, ~uint64_t{0},
                                                             ~uint64_t{0}};
    const char* const mask =
        wire::bytes_of(ones_then_zeros).data() + sizeof(Head) - std::min(source.size(), sizeof(Head));
    const auto word = [&](size_t at) { return word_at(source.data() + at) & word_at(mask + at); };
    return {word(0), word(8), word(16), word(24)};
  }

  [[gnu::always_inline]] static size_t slot_of(const Head& head, std::string_view source) {
    const uint64_t last =
        source.size() > sizeof head ? word_at(source.end() - sizeof last) + source.size() : 0;
    const uint64_t mixed = head[0] + std::rotl(head[1], 13) + std::rotl(head[2], 27) +
                           std::rotl(head[3], 41) + std::rotl(last, 53);
    return mixed * 0x9E3779B97F4A7C15 >> (64 - slot_bits);
  }

  static uint64_t word_at(const char* bytes) {
    uint64_t word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  std::vector<Entry> entries_{size_t{1} << slot_bits};
  Arena texts_;  // What the entries borrow.
  size_t added_bytes_ = 0;
};

}  // namespace weft::html
