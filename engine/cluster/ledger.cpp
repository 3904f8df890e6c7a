#include "engine/cluster/ledger.hpp"

namespace weft::cluster {
namespace {

// Calls `visit` on each field but the board, in stored order.
template <typename Self, typename Visit>
void for_each_field(Self& self, Visit visit) {
  visit(self.version);
  visit(self.standing);
  visit(self.first_seeds);
  visit(self.pages_gained);
  for (auto& channel : self.channels) visit(channel);
}

}  // namespace

Ledger Ledger::load(CrawlStore& store, uint32_t shards) {
  Ledger ledger{.channels = std::vector<Channel>(shards), .board = Board(shards)};
  const auto stored = store.txn().get(Table::meta, meta_key::cluster);
  if (!stored) return ledger;
  wire::Reader in(*stored);
  for_each_field(ledger, [&]<typename T>(T& field) { field = in.fixed<T>(); });
  while (!in.done()) {
    const size_t shard = in.below(shards);
    ledger.board[shard] = in.fixed<Report>();
  }
  return ledger;
}

void Ledger::save(CrawlStore& store) const {
  Buffer out;
  for_each_field(*this, [&](const auto& field) { out.append(wire::bytes_of(field)); });
  for (size_t shard = 0; shard < board.size(); ++shard) {
    if (!board[shard]) continue;
    wire::put_number(out, shard);
    out.append(wire::bytes_of(*board[shard]));
  }
  store.txn().put(Table::meta, meta_key::cluster, out.view());
}

uint64_t Ledger::balance(uint32_t self) const {
  uint64_t sum = 0;
  for (uint32_t peer = 0; peer < channels.size(); ++peer)
    sum += mark(self, peer, channels[peer].sent) - mark(peer, self, channels[peer].received);
  return sum;
}

uint64_t Ledger::unacked() const {
  uint64_t batches = 0;
  for (const Channel& channel : channels) batches += channel.sent - channel.acked;
  return batches;
}

}  // namespace weft::cluster
