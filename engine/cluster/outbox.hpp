#pragma once

#include "engine/cluster/batch.hpp"
#include "engine/cluster/shard_state.hpp"

namespace weft::cluster {

// The key of a batch in Table::outbox.
inline std::string outbox_key(uint32_t to, uint64_t number) { return wire::key(to, number); }

// Gathers messages into numbered batches, which go into the store's next commit and stay there until their
// receivers have committed them too. On the writer's thread.
class Outbox {
 public:
  Outbox(CrawlStore& store, std::vector<Channel>& channels, uint32_t self)
      : store_(store), channels_(channels), self_(self), unsealed_(channels.size()) {}

  void send(uint32_t to, const Message& message);
  void send_to_all(const Message& message);

  // Whether there are messages that are in no batch yet.
  bool has_unsealed() const { return has_unsealed_; }
  // Whether a shard is waiting for one of them.
  bool is_urgent() const { return urgent_; }
  // Puts those messages into batches in the store.
  void seal();

  // Drops the batches for `to` up to number `acked`, and returns whether there were any.
  bool release(uint32_t to, uint64_t acked);

 private:
  void seal(uint32_t to);

  CrawlStore& store_;
  std::vector<Channel>& channels_;
  const uint32_t self_;
  std::vector<Buffer> unsealed_;
  bool has_unsealed_ = false;
  bool urgent_ = false;
};

}  // namespace weft::cluster
