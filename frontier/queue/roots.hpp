#pragma once

#include "core/buffer.hpp"
#include "frontier/rules/scope.hpp"
#include "store/db/database.hpp"

namespace weft {

// Keeps a Scope's roots in the database.
class Roots {
 public:
  // Adds the stored ones to `scope`.
  Roots(const Transaction& txn, Scope& scope);

  void add(std::string_view url, bool typed);
  void save(Transaction& txn);

 private:
  Scope& scope_;
  Buffer unsaved_;
  uint64_t rows_ = 0;
};

}  // namespace weft
