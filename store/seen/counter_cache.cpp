#include "store/seen/counter_cache.hpp"

namespace weft {
namespace {

constexpr size_t most_counter_lines = 1 << 20;
constexpr size_t counters_flushed_ahead = 16;

}  // namespace

CounterCache::Entry* CounterCache::entry_of(uint64_t low) {
  auto& entries = lines_[line_of(low)].entries;
  auto* const found = std::ranges::find_if(entries, [&](const Entry& entry) { return entry.holds(low); });
  return found == entries.end() ? nullptr : found;
}

// Evicts the oldest entry of the line that is flushed. Returns null if there is none.
CounterCache::Entry* CounterCache::add(Entry entry) {
  auto& entries = lines_[line_of(entry.tag)].entries;
  if (entries.back().tag != 0) ++evictions_;
  const auto evicted = std::find_if_not(entries.rbegin(), entries.rend(), std::mem_fn(&Entry::is_unflushed));
  if (evicted == entries.rend()) return nullptr;
  std::copy_backward(entries.begin(), evicted.base() - 1, evicted.base());
  entries.front() = entry;
  return entries.data();
}

void CounterCache::put(const Fingerprint& key, uint64_t value) {
  grow_if_crowded();
  Entry* entry = entry_of(key.low);
  if (entry == nullptr) entry = add({key.low & ~Entry::unflushed_bit});
  if (entry == nullptr) return seen_.put(key, value);
  if (!entry->is_unflushed()) unflushed_.push_back(key);
  *entry = {key.low | Entry::unflushed_bit, value};
}

void CounterCache::keep(uint64_t low, uint64_t value) {
  grow_if_crowded();
  add({low & ~Entry::unflushed_bit, value});
}

void CounterCache::flush() {
  for (size_t i = 0; i < unflushed_.size(); ++i) {
    if (const size_t ahead = i + counters_flushed_ahead; ahead < unflushed_.size()) {
      prefetch(unflushed_[ahead].low);
      seen_.prefetch_for_put(unflushed_[ahead]);
    }
    Entry& entry = *entry_of(unflushed_[i].low);
    entry.tag &= ~Entry::unflushed_bit;
    seen_.put(unflushed_[i], entry.value);
  }
  unflushed_.clear();
}

// Each line is split in two, so nothing is evicted.
void CounterCache::grow_if_crowded() {
  if (evictions_ <= lines_.size() / 8 || lines_.size() == most_counter_lines) return;
  std::vector<Line> old(lines_.size() * 2);
  old.swap(lines_);
  for (const Line& line : old) {
    for (const Entry& entry : line.entries) {
      if (entry.tag != 0) add(entry);
    }
  }
  evictions_ = 0;
}

}  // namespace weft
