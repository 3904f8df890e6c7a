#include "frontier/queue/queue_head.hpp"

#include <algorithm>

namespace weft {

std::optional<ChunkPlace> QueueHead::first_from(ChunkPlace place) const {
  const auto found = std::ranges::lower_bound(chunks_, place);
  return found == chunks_.end() ? std::nullopt : std::optional(*found);
}

void QueueHead::extend(const std::vector<ChunkPlace>& next) {
  chunks_.insert(chunks_.end(), next.begin(), next.end());
  bound_ = next.size() < chunks_read_at_once ? std::nullopt : std::optional(next.back().next());
}

void QueueHead::add(ChunkPlace place) {
  if (bound_ && place >= *bound_) return;
  chunks_.insert(std::ranges::lower_bound(chunks_, place), place);
  if (chunks_.size() <= 2 * chunks_read_at_once) return;
  bound_ = chunks_.back();
  chunks_.pop_back();
}

}  // namespace weft
