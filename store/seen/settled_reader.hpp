#pragma once

#include <atomic>
#include <shared_mutex>

#include "store/seen/seen_set.hpp"

namespace weft {

// Lets other threads look keys up in the seen-set's sorted pages, ahead of the writer. Such a look-up costs
// ten times as much as one in memory, and waits for the disk once the set has outgrown the page cache.
//
// What it finds only saves the writer time, so it may always find nothing.
class SettledReader {
 public:
  SettledReader(Database& database, const SeenSet& seen) : database_(database), seen_(seen) {}

  // Any thread may call this.
  SettledEntries read(std::span<const Fingerprint> keys) const;

  // The writer keeps it closed from the start of a commit until its next transaction has begun, since the
  // filters change then and the database's map may move. close() waits for the reads that are under way.
  void open() { is_open_ = true; }
  void close();

 private:
  Database& database_;
  const SeenSet& seen_;
  std::atomic<bool> is_open_ = false;
  mutable std::shared_mutex reading_;
};

}  // namespace weft
