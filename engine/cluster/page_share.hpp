#pragma once

#include "core/settings.hpp"
#include "engine/cluster/outbox.hpp"
#include "frontier/page_budget.hpp"

namespace weft::cluster {

// How many of its units a shard gives to one that asks. With nothing queued it gives them all, so that none
// is stranded. Otherwise it only evens out a large difference, so that few units wait behind slow hosts.
uint64_t pages_to_spare(uint64_t left, uint64_t queued, uint64_t askers_left);

// A shard's part of scope.max_pages. Each starts with an equal part, and units move between shards only in
// batches, which are committed once on each side. So the parts add up to the limit whatever fails, and Redis
// counts nothing. On the writer's thread.
class PageShare {
 public:
  // Sets `budget`. Throws UsageError if the limit has been lowered, since others may have spent the rest.
  PageShare(const Settings& settings, ShardState& state, Outbox& outbox, PageBudget& budget,
            const Totals& totals);

  uint64_t limit() const { return limit_; }  // This and left() are UINT64_MAX if there is no limit.
  uint64_t left() const { return limit_ == UINT64_MAX ? limit_ : budget_.left(); }

  // If more is queued than there are units for, asks the shard that can spare the most.
  void ask(Instant now);
  void answer(uint32_t from, message::BudgetRequest request);
  void accept(uint32_t from, message::BudgetGrant grant);

 private:
  const uint64_t limit_;
  const uint32_t self_;
  ShardState& state_;
  Outbox& outbox_;
  PageBudget& budget_;
  const Totals& totals_;
  std::vector<bool> asked_;  // For each shard, whether its answer is awaited.
  Instant next_ask_;
};

}  // namespace weft::cluster
