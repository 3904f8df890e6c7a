#pragma once

#include <deque>

#include "engine/cluster/batch.hpp"
#include "engine/cluster/member.hpp"
#include "engine/cluster/shard_state.hpp"

namespace weft::cluster {

struct ReceivedBatch {
  uint32_t from = 0;
  std::vector<Message> messages;
};

// Carries batches through Redis. A shard has a stream to each other, which only it writes and trims, and
// whose entry ids are the batches' numbers. A stream is a window on the outbox: whenever it might not hold
// what it should, it is dropped and filled again. It is used on the LinkExchange's thread.
class Streams {
 public:
  Streams(const Member& member, Redis& redis, std::shared_ptr<Database> database,
          const std::vector<Channel>& channels);

  // Deletes this shard's streams.
  Commands reset();
  // Halves what the streams may hold, for when Redis has run out of memory.
  void narrow() { window_bytes_ /= 2; }

  // Learns what the others have committed. `channels` are always as this shard last committed them.
  void read_acks(const std::vector<Channel>& channels, const ShardReports& reports);
  uint64_t acked(uint32_t to) const { return lanes_[to].acked; }
  // The next few batches from each shard that has published a report.
  std::vector<ReceivedBatch> receive(const ShardReports& reports);

  // Adds the commands that acknowledge, trim and send. If they aren't run, the streams must be reset.
  void write(const std::vector<Channel>& channels, Commands& commands);

 private:
  struct Held {
    uint64_t number = 0;
    size_t bytes = 0;
  };

  // The traffic between this shard and one other.
  struct Lane {
    uint64_t acked = 0;
    uint64_t taken = 0;     // The last batch from that shard that was passed to the writer.
    std::deque<Held> held;  // What the stream to that shard holds.
    size_t held_bytes = 0;
    bool needs_refill = false;  // Redis's stream is not as long as `held`, so it must have lost data.
  };

  std::string stream_to(uint32_t to) const { return member_.keys.stream(member_.identity, to); }
  void trim(uint32_t to, Commands& commands);
  void fill(uint32_t to, uint64_t sent, Commands& commands);

  const Member& member_;
  Redis& redis_;
  std::shared_ptr<Database> database_;
  std::vector<Lane> lanes_;
  size_t window_bytes_;  // A stream that holds this much gets no more, and the rest waits on disk.
};

}  // namespace weft::cluster
