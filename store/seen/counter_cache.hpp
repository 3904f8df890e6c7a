#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/prefetch.hpp"
#include "store/seen/seen_set.hpp"

namespace weft {

// The counters that were used recently. Every page reads and sets a dozen, and doing that in the seen-set
// would cost more than the rest of the writer's work. So a new value waits here until flush(). The cache
// doubles when it evicts often, up to 64 MiB.
//
// A counter is known here by the low half of its key.
class CounterCache {
 public:
  explicit CounterCache(SeenSet& seen) : seen_(seen) {}

  std::optional<uint64_t> find(uint64_t low) const {
    for (const Entry& entry : lines_[line_of(low)].entries) {
      if (entry.holds(low)) return entry.value;
    }
    return std::nullopt;
  }
  void put(const Fingerprint& key, uint64_t value);
  // Keeps a value that find() lacked and the seen-set gave.
  void keep(uint64_t low, uint64_t value);
  void prefetch(uint64_t low) const { prefetch_line(&lines_[line_of(low)]); }

  size_t unflushed() const { return unflushed_.size(); }
  // Gives the seen-set every value that it lacks.
  void flush();

 private:
  struct Entry {
    static constexpr uint64_t unflushed_bit = 1;

    uint64_t tag = 0;  // The low half of the key, with `unflushed_bit` in place of its last bit. 0 is free.
    uint64_t value = 0;

    bool holds(uint64_t low) const { return (tag ^ low) <= unflushed_bit; }
    bool is_unflushed() const { return (tag & unflushed_bit) != 0; }
  };

  struct alignas(64) Line {
    std::array<Entry, 4> entries;  // The last one added comes first.
  };

  size_t line_of(uint64_t low) const { return (low >> 32) * lines_.size() >> 32; }
  Entry* entry_of(uint64_t low);
  Entry* add(Entry entry);
  void grow_if_crowded();

  SeenSet& seen_;
  std::vector<Line> lines_ = std::vector<Line>(256);
  std::vector<Fingerprint> unflushed_;
  size_t evictions_ = 0;
};

}  // namespace weft
