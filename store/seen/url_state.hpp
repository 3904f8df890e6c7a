#pragma once

#include <cstdint>

namespace weft {

// Where a URL is in its life. frontier/queue/url_lifecycle.hpp has the moves from one stage to the next.
enum class Stage : uint8_t {
  // A URL that this crawl directory is responsible for.
  unseen,                 // It has no entry in the seen-set.
  queued,                 // It is in its host's queue, or being fetched.
  recorded,               // It has a page, sitemap or skipped record.
  provisionally_skipped,  // It was skipped because of the way it was reached, so another way may admit it.

  // A URL that another shard of the cluster owns. It has no record here, and is in no queue.
  unsent,              // It has no entry in the seen-set.
  sent,                // Its owner has been told of it.
  provisionally_sent,  // Its owner has been told of it, and may have skipped it provisionally.
};

// What the seen-set holds under a URL's fingerprint. docs/format.md gives the layout of the bits.
struct UrlState {
  static constexpr uint8_t generations = 64;

  uint64_t record = 0;  // The id of its current record, or 0 until it has one.
  uint16_t depth = 0;   // The least depth at which it was met.
  // Goes up each time that the URL is queued again. A queue entry with another generation is out of date.
  uint8_t generation = 0;
  Stage stage = Stage::recorded;

  uint64_t pack() const {
    const bool provisional = stage == Stage::provisionally_skipped || stage == Stage::provisionally_sent;
    return record << 24 | uint64_t{depth} << 8 | generation % generations << 2 |
           (provisional ? provisional_bit : 0) | (stage == Stage::queued ? queued_bit : 0);
  }

  static UrlState unpack(uint64_t bits) {
    UrlState state{bits >> 24, static_cast<uint16_t>(bits >> 8),
                   static_cast<uint8_t>((bits >> 2) % generations)};
    const bool provisional = (bits & provisional_bit) != 0;
    if ((bits & queued_bit) != 0) {
      state.stage = Stage::queued;
    } else if (state.record == 0) {
      state.stage = provisional ? Stage::provisionally_sent : Stage::sent;
    } else if (provisional) {
      state.stage = Stage::provisionally_skipped;
    }
    return state;
  }

  bool operator==(const UrlState&) const = default;

 private:
  static constexpr uint64_t queued_bit = 1;
  static constexpr uint64_t provisional_bit = 2;
};

}  // namespace weft
