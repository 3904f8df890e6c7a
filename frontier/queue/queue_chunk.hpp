#pragma once

#include <span>

#include "frontier/fetch_job.hpp"

namespace weft {

struct QueueEntry {
  std::string url;
  Purpose purpose = Purpose::page;
  uint8_t generation = 0;  // See UrlState.
  // For a refetch, the record that holds the URL and all that its provenance says. A chunk of one such entry
  // stores only this and the generation, and HostQueues::read() fills in the rest. Otherwise it is 0.
  uint64_t record = 0;
  bool operator==(const QueueEntry&) const = default;
};

// The parts of a host's queue, in the order in which they are fetched. These numbers are stored.
enum class Tier : uint8_t {
  ordinary,
  nofollow,  // The URLs whose links say rel=nofollow.
  aside,     // The URLs that came up while a pattern of theirs was exhausted.
};
inline constexpr size_t tiers = static_cast<size_t>(Tier::aside) + 1;

// A few URLs of one host that were found together: one frame of the queue log.
struct QueueChunk {
  // The chunk that the host received before this one, unless that was in the index by then.
  std::optional<LogPosition> previous;
  Provenance provenance;
  Visit visit = Visit::first;
  Tier tier = Tier::ordinary;
  std::vector<QueueEntry> entries;

  static void encode(std::optional<LogPosition> previous, const Provenance& provenance, Visit visit,
                     Tier tier, std::span<const QueueEntry> entries, Buffer& out);
  // Throws wire::Malformed.
  static QueueChunk decode(std::string_view bytes);

  // A host's chunks are fetched from the lowest priority up: refetches first, and then each tier from its
  // shallowest URLs.
  static uint64_t priority_of(const Provenance& provenance, Visit visit, Tier tier) {
    return visit == Visit::refetch ? refetch_priority
                                   : lowest_priority(tier) | (provenance.depth_in_queue() + 1);
  }
  uint64_t priority() const { return priority_of(provenance, visit, tier); }
  static uint64_t lowest_priority(Tier tier) { return static_cast<uint64_t>(tier) << depth_bits; }
  static constexpr uint64_t refetch_priority = 0;
  static constexpr uint64_t seed_priority = 1;
  static Tier tier_of(uint64_t priority) { return static_cast<Tier>(priority >> depth_bits); }

 private:
  static constexpr int depth_bits = 17;
};

}  // namespace weft
