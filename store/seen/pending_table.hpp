#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "core/prefetch.hpp"
#include "store/seen/seen_pages.hpp"

namespace weft {

// The recent entries of one partition of the seen-set: an open-addressed table that is only ever emptied
// whole.
class PendingTable {
 public:
  struct Slot {
    SeenEntry entry;
    uint32_t batch = 0;  // Which journal batch has its latest value; 0 marks a free slot.
    uint32_t index = 0;  // Where in that batch.
  };

  size_t size() const { return size_; }
  void prefetch(const Fingerprint& key) const { prefetch_line(&slots_[home(key)]); }

  const Slot* find(const Fingerprint& key) const {
    const Slot& slot = slots_[place(key)];
    return slot.batch == 0 ? nullptr : &slot;
  }

  // The slot for `key`. If it is a free one, the caller must fill it.
  Slot& claim(const Fingerprint& key) {
    if (size_ * 4 >= slots_.size() * 3) resize(slots_.size() * 2);
    Slot& slot = slots_[place(key)];
    if (slot.batch == 0) ++size_;
    return slot;
  }

  void clear() {
    if (std::exchange(size_, 0) > 0) slots_.assign(std::min(slots_.size(), most_kept_slots), {});
  }

  // Empties the table, leaving room for as many entries again.
  std::vector<SeenEntry> take_sorted();

 private:
  static constexpr size_t least_slots = 16;
  static constexpr size_t most_kept_slots = 1024;

  size_t home(const Fingerprint& key) const { return (key.low >> 32) * slots_.size() >> 32; }

  size_t place(const Fingerprint& key) const {
    size_t at = home(key);
    while (slots_[at].batch != 0 && slots_[at].entry.key != key) at = at + 1 == slots_.size() ? 0 : at + 1;
    return at;
  }

  void resize(size_t count) {
    std::vector<Slot> old(count);
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.batch != 0) slots_[place(slot.entry.key)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(least_slots);
  size_t size_ = 0;
};

}  // namespace weft
