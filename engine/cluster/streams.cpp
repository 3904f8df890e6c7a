#include "engine/cluster/streams.hpp"

#include <map>

#include "engine/cluster/outbox.hpp"

namespace weft::cluster {
namespace {

constexpr size_t bytes_per_receiver = 16 << 20;
constexpr size_t batches_per_read = 32;  // This is for all streams together.

// The number at the start of a reply such as "17" or the entry id "17-0". It is 0 for an empty reply.
uint64_t number_in(const Reply& reply) { return std::strtoull(reply.text.c_str(), nullptr, 10); }

}  // namespace

Streams::Streams(const Member& member, Redis& redis, std::shared_ptr<Database> database,
                 const std::vector<Channel>& channels)
    : member_(member),
      redis_(redis),
      database_(std::move(database)),
      window_bytes_(bytes_per_receiver / channels.size()) {
  for (const Channel& channel : channels) lanes_.push_back({channel.acked, channel.received});
}

Commands Streams::reset() {
  Command drop{"DEL"};
  for (uint32_t to = 0; to < lanes_.size(); ++to) {
    lanes_[to] = {lanes_[to].acked, lanes_[to].taken};
    drop.push_back(stream_to(to));
  }
  return {drop};
}

void Streams::read_acks(const std::vector<Channel>& channels, const ShardReports& reports) {
  std::vector<uint32_t> asked;
  Commands commands;
  for (uint32_t to = 0; to < lanes_.size(); ++to) {
    if (lanes_[to].acked == channels[to].sent) continue;
    asked.push_back(to);
    const uint64_t receiver = reports[to] ? reports[to]->identity : 0;
    commands.push_back({"HGET", member_.keys.acks(receiver), std::to_string(member_.cluster.shard)});
    commands.push_back({"XLEN", stream_to(to)});
  }
  const std::vector<Reply> replies = redis_.run(commands);
  for (size_t i = 0; i < asked.size(); ++i) {
    Lane& lane = lanes_[asked[i]];
    lane.acked = std::max(lane.acked, number_in(replies[2 * i]));
    lane.needs_refill = static_cast<size_t>(replies[2 * i + 1].number) != lane.held.size();
    if (lane.acked > channels[asked[i]].sent)
      throw Refusal(fmt::format("this directory is older than what shard {} has received from it", asked[i]));
  }
}

std::vector<ReceivedBatch> Streams::receive(const ShardReports& reports) {
  std::map<std::string, uint32_t> senders;
  for (uint32_t from = 0; from < lanes_.size(); ++from) {
    if (reports[from] && from != member_.cluster.shard)
      senders[member_.keys.stream(reports[from]->identity, member_.cluster.shard)] = from;
  }
  if (senders.empty()) return {};
  Command read{"XREAD", "COUNT", std::to_string(1 + batches_per_read / senders.size()), "STREAMS"};
  for (const auto& [key, from] : senders) read.push_back(key);
  for (const auto& [key, from] : senders) read.push_back(fmt::format("{}-0", lanes_[from].taken));

  std::vector<ReceivedBatch> batches;
  const std::vector<Reply> replies = redis_.run({read});
  for (const Reply& stream : replies.front().items) {
    const uint32_t from = senders.at(stream.items.at(0).text);
    for (const Reply& entry : stream.items.at(1).items) {
      // After a gap, the sender will find the stream short and fill it again.
      if (number_in(entry.items.at(0)) != lanes_[from].taken + 1) break;
      batches.push_back({from, unpack_batch(entry.items.at(1).items.at(1).text)});
      ++lanes_[from].taken;
    }
  }
  return batches;
}

void Streams::trim(uint32_t to, Commands& commands) {
  Lane& lane = lanes_[to];
  if (lane.needs_refill) {
    lane = {lane.acked, lane.taken};
    commands.push_back({"DEL", stream_to(to)});
  }
  const size_t before = lane.held.size();
  for (; !lane.held.empty() && lane.held.front().number <= lane.acked; lane.held.pop_front())
    lane.held_bytes -= lane.held.front().bytes;
  if (lane.held.size() < before)
    commands.push_back({"XTRIM", stream_to(to), "MAXLEN", std::to_string(lane.held.size())});
}

void Streams::fill(uint32_t to, uint64_t sent, Commands& commands) {
  Lane& lane = lanes_[to];
  for (uint64_t next = lane.acked + lane.held.size() + 1; next <= sent && lane.held_bytes <= window_bytes_;
       ++next) {
    const Transaction txn(*database_, Transaction::Mode::read);
    const std::string_view batch = txn.require(Table::outbox, outbox_key(to, next));
    commands.push_back({"XADD", stream_to(to), fmt::format("{}-0", next), "batch", std::string(batch)});
    lane.held.push_back({next, batch.size()});
    lane.held_bytes += batch.size();
  }
}

void Streams::write(const std::vector<Channel>& channels, Commands& commands) {
  Command acknowledge{"HSET", member_.keys.acks(member_.identity)};
  for (uint32_t peer = 0; peer < lanes_.size(); ++peer) {
    acknowledge.insert(acknowledge.end(), {std::to_string(peer), std::to_string(channels[peer].received)});
    trim(peer, commands);
    fill(peer, channels[peer].sent, commands);
  }
  commands.push_back(std::move(acknowledge));
}

}  // namespace weft::cluster
