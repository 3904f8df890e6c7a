#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/prefetch.hpp"

namespace weft {

// A cache of the counters that were set recently. Admitting a link to another host reads that host's
// counters, and finding them in the seen-set's pages would cost more than the rest of the admission. The
// cache doubles when it evicts often, up to 64 MiB.
class CounterCache {
 public:
  // `key` is a hash, and not 0.
  std::optional<uint64_t> find(uint64_t key) const {
    for (const Entry& entry : lines_[line_of(key)].entries) {
      if (entry.key == key) return entry.value;
    }
    return std::nullopt;
  }

  void put(uint64_t key, uint64_t value) {
    if (evictions_ > lines_.size() / 8 && lines_.size() < most_lines) grow();
    insert({key, value});
  }

  void prefetch(uint64_t key) const { prefetch_line(&lines_[line_of(key)]); }

 private:
  static constexpr size_t most_lines = 1 << 20;

  struct Entry {
    uint64_t key = 0;
    uint64_t value = 0;
  };

  struct alignas(64) Line {
    std::array<Entry, 4> entries;  // The last one put comes first.
  };

  size_t line_of(uint64_t key) const { return (key >> 32) * lines_.size() >> 32; }

  void insert(Entry entry) {
    auto& entries = lines_[line_of(entry.key)].entries;
    auto* const place = std::ranges::find(entries.begin(), entries.end() - 1, entry.key, &Entry::key);
    if (place->key != entry.key && place->key != 0) ++evictions_;
    std::copy_backward(entries.begin(), place, place + 1);
    entries[0] = entry;
  }

  void grow() {
    std::vector<Line> old(lines_.size() * 2);
    old.swap(lines_);
    for (const Line& line : old) {
      for (const Entry& entry : line.entries) {
        if (entry.key != 0) insert(entry);
      }
    }
    evictions_ = 0;
  }

  std::vector<Line> lines_ = std::vector<Line>(256);
  size_t evictions_ = 0;
};

}  // namespace weft
