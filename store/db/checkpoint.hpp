#pragma once

#include "store/db/database.hpp"
#include "store/log/frame_log.hpp"
#include "store/record.hpp"
#include "store/status.hpp"

namespace weft {

// The heart of every commit: how much of each log counts, and what it adds up to.
struct Checkpoint {
  uint64_t crawl_id = 0;
  RecordId next_record = 1;
  LogPosition records_end = 0;
  LogPosition queue_end = 0;
  Totals totals;

  static Checkpoint load(const Transaction& txn);
  void save(Transaction& txn) const;
};

}  // namespace weft
