#pragma once

#include <deque>
#include <string>

#include "store/db/database.hpp"

namespace weft {

// A few origins that have answered lately. A resumed crawl may have only dead hosts left, and asks these
// whether the network works.
class Witnesses {
 public:
  explicit Witnesses(const Transaction& txn);

  const std::deque<std::string>& origins() const { return origins_; }  // Oldest first.
  bool has_room() const;
  void add(std::string_view origin);
  void save(Transaction& txn) const;

 private:
  std::deque<std::string> origins_;
};

}  // namespace weft
