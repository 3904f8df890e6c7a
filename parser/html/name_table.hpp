#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/ascii.hpp"

namespace weft::html {

template <typename Value>
struct Named {
  std::string_view name;  // In lower case.
  Value value;
};

// Looks up names in any letter case, by a perfect hash of their length and first eight bytes as one integer.
template <typename Value, size_t Count, unsigned SlotBits>
class NameTable {
 public:
  constexpr NameTable(const std::array<Named<Value>, Count>& names, Value missing) {
    entries_[0].value = missing;
    for (size_t i = 0; i < Count; ++i) {
      entries_[i + 1] = {pack(names[i].name), static_cast<uint32_t>(names[i].name.size()), names[i].value};
      names_[i + 1] = names[i].name;
    }
    while (!fill_slots()) multiplier_ = multiplier_ * 0x5851F42D4C957F2D + 2;
  }

  Value find(std::string_view name) const { return find_packed(name, pack(name)); }

  // A faster look-up, which reads eight bytes from the start of `name`, which must not be empty.
  [[gnu::always_inline]] Value find_padded(std::string_view name) const {
    uint64_t word;
    std::memcpy(&word, name.data(), sizeof word);
    return find_packed(name, word & ~uint64_t{0} >> (64 - 8 * std::min(name.size(), sizeof word)));
  }

 private:
  struct Entry {
    uint64_t word = 0;
    uint32_t size = 0;
    Value value{};
  };

  static constexpr uint64_t pack(std::string_view name) {
    uint64_t word = 0;
    for (size_t i = 0; i < name.size() && i < 8; ++i)
      word |= uint64_t{static_cast<uint8_t>(name[i])} << 8 * i;
    return word;
  }

  constexpr size_t slot(uint64_t word, size_t size) const {
    return (word + size) * multiplier_ >> (64 - SlotBits);
  }

  constexpr bool fill_slots() {
    slots_ = {};
    for (size_t i = 1; i <= Count; ++i) {
      uint8_t& entry = slots_[slot(entries_[i].word, entries_[i].size)];
      if (entry != 0) return false;
      entry = static_cast<uint8_t>(i);
    }
    return true;
  }

  [[gnu::always_inline]] Value find_packed(std::string_view name, uint64_t word) const {
    word |= (word & 0x4040404040404040) >> 1;  // Lowers letters, and turns nothing else into part of a name.
    const size_t index = slots_[slot(word, name.size())];
    const Entry& entry = entries_[index];
    if (entry.word != word || entry.size != name.size()) return entries_[0].value;
    if (name.size() > 8 && !ascii::iequals(name.substr(8), names_[index].substr(8))) [[unlikely]]
      return entries_[0].value;
    return entry.value;
  }

  static_assert(Count < 256);
  uint64_t multiplier_ = 0x9E3779B97F4A7C15;
  std::array<uint8_t, size_t{1} << SlotBits> slots_{};
  std::array<Entry, Count + 1> entries_{};
  std::array<std::string_view, Count + 1> names_{};
};

}  // namespace weft::html
