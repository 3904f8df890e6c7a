#include "store/seen/pending_table.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

namespace weft {

// Keys are random, so a branch on a slot or on a comparison would be mispredicted half of the time.
std::vector<SeenEntry> PendingTable::take_sorted() {
  std::vector<SeenEntry> entries(size_ + 1);
  size_t taken = 0;
  for (const Slot& slot : slots_) {
    entries[taken] = slot.entry;
    taken += slot.batch != 0 ? 1 : 0;
  }
  entries.pop_back();
  const auto number_of = [](const SeenEntry& entry) {
    return __uint128_t{entry.key.high} << 64 | entry.key.low;
  };
  boost::sort::pdqsort_branchless(
      entries.begin(), entries.end(),
      [&](const SeenEntry& a, const SeenEntry& b) { return number_of(a) < number_of(b); });

  const size_t wanted = least_slots + size_ * 3 / 2;
  if (wanted <= slots_.size() && slots_.size() <= wanted * 5 / 4) {
    std::fill(slots_.begin(), slots_.end(), Slot());
  } else {
    slots_ = std::vector<Slot>(wanted * 9 / 8);
  }
  size_ = 0;
  return entries;
}

}  // namespace weft
