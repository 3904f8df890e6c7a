#pragma once

#include "store/db/database.hpp"
#include "store/log/frame_log.hpp"
#include "store/record.hpp"
#include "store/status.hpp"

namespace weft {

// Saved by every commit: how much of each log is committed, and the totals of the records in it.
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
