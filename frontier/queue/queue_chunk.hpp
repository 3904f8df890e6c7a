#pragma once

#include <span>

#include "frontier/fetch_job.hpp"

namespace weft {

struct QueueEntry {
  std::string url;
  Purpose purpose = Purpose::page;
  uint8_t generation = 0;  // See UrlState.
  bool operator==(const QueueEntry&) const = default;
};

// A few URLs of one host that were found together: one frame of the queue log.
struct QueueChunk {
  // The chunk that the host received before this one, unless that was in the index by then.
  std::optional<LogPosition> previous;
  Provenance provenance;
  Visit visit = Visit::first;
  std::vector<QueueEntry> entries;

  static void encode(std::optional<LogPosition> previous, const Provenance& provenance, Visit visit,
                     std::span<const QueueEntry> entries, Buffer& out);
  // Throws wire::Malformed.
  static QueueChunk decode(std::string_view bytes);

  // A host's chunks are fetched from the lowest priority up: refetches first, and then the shallowest.
  uint64_t priority() const { return visit == Visit::refetch ? 0 : provenance.depth + 1; }
};

}  // namespace weft
