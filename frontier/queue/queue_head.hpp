#pragma once

#include <compare>
#include <optional>
#include <vector>

#include "store/log/frame_log.hpp"

namespace weft {

// A chunk's place in its host's queue. The lowest is fetched first.
struct ChunkPlace {
  uint64_t priority = 0;
  LogPosition position = 0;

  // No chunk lies between the two.
  ChunkPlace next() const { return {priority, position + 1}; }
  auto operator<=>(const ChunkPlace&) const = default;
};

// The first chunks of a served host's queue that have no jobs out. They are wanted after nearly every page,
// and reading the index each time would mean passing over all the chunks that do have jobs out.
//
// It holds every such chunk that lies before its bound, and no other.
class QueueHead {
 public:
  static constexpr size_t chunks_read_at_once = 32;

  // The first chunk from `place` on, if there is one before the bound.
  std::optional<ChunkPlace> first_from(ChunkPlace place) const;
  // There is none while the head holds the whole queue.
  const std::optional<ChunkPlace>& bound() const { return bound_; }
  // Takes the first chunks from the bound on. Fewer than `chunks_read_at_once` are the end of the queue.
  void extend(const std::vector<ChunkPlace>& next);

  // For a chunk that is new, or that has entries left when its jobs have ended.
  void add(ChunkPlace place);
  // For a chunk that has got jobs, or has left the queue.
  void remove(ChunkPlace place) { std::erase(chunks_, place); }

 private:
  std::vector<ChunkPlace> chunks_;  // In order.
  std::optional<ChunkPlace> bound_ = ChunkPlace();
};

}  // namespace weft
