#pragma once

#include "store/seen/seen_pages.hpp"

namespace weft {

// How far the seen-set has merged each partition. It is committed together with the merges.
struct SeenProgress {
  using PerPartition = std::array<uint64_t, seen_partitions>;

  uint64_t next_to_merge = 0;  // Modulo the number of partitions, the one whose turn is next.
  PerPartition old{};          // How many entries each level holds.
  PerPartition young{};
  PerPartition merged_before{};  // The partition's entries in journal rows below this number are merged.

  // All zero until the first merge.
  static SeenProgress load(const Transaction& txn);
  void save(Transaction& txn) const;

  bool operator==(const SeenProgress&) const = default;
};

}  // namespace weft
