#pragma once

#include <sys/mman.h>

#include <atomic>
#include <new>

#include "core/prefetch.hpp"
#include "store/seen/fingerprint.hpp"

namespace weft {

// Some of the URLs that the writer has dealt with, for the parser threads to drop without troubling it. Only
// the writer adds, so a page whose link was dropped is committed no earlier than that URL. It takes no lock:
// a slot that is read while it changes matches no key.
class KnownUrls {
 public:
  // The table is mapped, so that only the pages that are used take memory.
  KnownUrls()
      : slots_(mmap(nullptr, most_slots * sizeof(Slot), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                    -1, 0)) {
    if (slots_ != MAP_FAILED) return;
    if (const std::new_handler handler = std::get_new_handler()) handler();  // As operator new would.
    throw std::bad_alloc();
  }
  KnownUrls(const KnownUrls&) = delete;
  ~KnownUrls() { munmap(slots_, most_slots * sizeof(Slot)); }

  void add(const Fingerprint& key, uint16_t depth) {
    Slot& slot = slot_of(key);
    if (slot.low.load(std::memory_order_relaxed) == 0) ++used_;
    slot.set(key.low, key.high << 16 | depth);
    if (const size_t size = size_.load(std::memory_order_relaxed); used_ > size / 4 && size < most_slots)
      grow(size);
  }

  // Whether it is known to have been met at `depth` or nearer.
  bool has(const Fingerprint& key, uint16_t depth) const {
    const Slot& slot = slot_of(key);
    const uint64_t rest = slot.high_and_depth.load(std::memory_order_acquire);
    return slot.low.load(std::memory_order_relaxed) == key.low && rest >> 16 << 16 == key.high << 16 &&
           (rest & UINT16_MAX) <= depth;
  }

  void prefetch(const Fingerprint& key) const { prefetch_line(&slot_of(key)); }

 private:
  static constexpr size_t most_slots = 1 << 20;

  struct Slot {
    std::atomic<uint64_t> low;
    std::atomic<uint64_t> high_and_depth;

    void set(uint64_t new_low, uint64_t new_high_and_depth) {
      low.store(new_low, std::memory_order_relaxed);
      high_and_depth.store(new_high_and_depth, std::memory_order_release);
    }
  };

  Slot& slot_at(size_t index) const { return static_cast<Slot*>(slots_)[index]; }
  Slot& slot_of(const Fingerprint& key) const {
    return slot_at(key.low & (size_.load(std::memory_order_relaxed) - 1));
  }

  // Doubles the part of the table that is in use.
  void grow(size_t size) {
    // Slots are read at random, so huge pages save most misses in the TLB. It is only a hint.
    madvise(slots_, 2 * size * sizeof(Slot), MADV_HUGEPAGE);
    for (size_t index = 0; index < size; ++index) {
      Slot& slot = slot_at(index);
      const uint64_t low = slot.low.load(std::memory_order_relaxed);
      if ((low & size) == 0) continue;
      slot_at(index + size).set(low, slot.high_and_depth.load(std::memory_order_relaxed));
      slot.set(0, 0);
    }
    size_.store(2 * size, std::memory_order_relaxed);
  }

  void* const slots_;
  std::atomic<size_t> size_ = 1 << 12;  // A power of two.
  alignas(64) size_t used_ = 0;         // It changes often, so it keeps off the line that the parsers read.
};

}  // namespace weft
