#include "frontier/queue/host_queues.hpp"

#include "core/wire.hpp"
#include "frontier/queue/counters.hpp"
#include "frontier/queue/extraction_ledger.hpp"
#include "frontier/rules/revisit.hpp"

namespace weft {
namespace {

// A chunk is loaded whole, so this is the step by which a host's share of memory grows.
constexpr size_t entries_per_chunk = 16;

// This bounds the memory of a served host, and the chunks that the next run reads in vain.
constexpr size_t longest_served_chain = 64;

std::string index_key(HostId host, ChunkPlace place) {
  return wire::key(host, place.priority, place.position);
}

void scan_index(const Transaction& txn, HostId host, ChunkPlace from,
                const std::function<bool(ChunkPlace)>& visit) {
  txn.scan(Table::chunks, index_key(host, from), [&](Row row) {
    wire::Reader key(row.key);
    return key.key_part() == host && visit({key.key_part(), key.key_part()});
  });
}

}  // namespace

void HostQueues::push(HostId host, const Provenance& provenance, Visit visit, Tier tier,
                      std::span<const QueueEntry> entries) {
  const auto tail = load_counter<QueueTail>(store_, host);
  std::optional<LogPosition> newest = tail.newest();
  const auto found = served_.find(host);
  Served* const served = found == served_.end() ? nullptr : &found->second;
  while (!entries.empty()) {
    const auto part = entries.first(std::min(entries.size(), entries_per_chunk));
    encoded_.clear();
    QueueChunk::encode(newest, provenance, visit, tier, part, encoded_);
    newest = store_.queue_log().append(encoded_.view());
    entries = entries.subspan(part.size());
    if (served == nullptr) continue;
    served->head.add(served->unindexed.emplace_back(
        ChunkPlace{QueueChunk::priority_of(provenance, visit, tier), *newest}));
    ++served->chain_length;
  }
  save_counter(store_, host, QueueTail::of(newest, tail.place()));
  if (served != nullptr && served->chain_length >= longest_served_chain) index_chain(host, *served);
}

QueueChunk HostQueues::read(LogPosition position) {
  QueueChunk chunk = QueueChunk::decode(store_.queue_log().read(position).payload);
  for (QueueEntry& entry : chunk.entries) {
    if (entry.record == 0) continue;
    const Page& page = store_.read(entry.record, decoder_).page;
    entry.url = page.url;
    entry.purpose = page.purpose;
    chunk.provenance = provenance_of_refetch(page, store_.totals().pass);
    chunk.provenance.previous->extraction = load_extraction(store_, page.url);
  }
  return chunk;
}

void HostQueues::clear_chain(HostId host) {
  const auto tail = load_counter<QueueTail>(store_, host);
  if (tail.newest()) save_counter(store_, host, QueueTail::of(std::nullopt, tail.place()));
}

void HostQueues::index_chain(HostId host) {
  for (auto position = load_counter<QueueTail>(store_, host).newest(); position;) {
    const QueueChunk chunk = QueueChunk::decode(store_.queue_log().read(*position).payload);
    store_.txn().put(Table::chunks, index_key(host, {chunk.priority(), *position}), {});
    position = chunk.previous;
  }
  clear_chain(host);
}

void HostQueues::index_chain(HostId host, Served& served) {
  if (std::exchange(served.chain_length, 0) == 0) return;
  for (const ChunkPlace place : served.unindexed) store_.txn().put(Table::chunks, index_key(host, place), {});
  served.unindexed.clear();
  clear_chain(host);
}

void HostQueues::begin_serving(HostId host) {
  index_chain(host);
  served_.try_emplace(host);
}

void HostQueues::end_serving(HostId host) {
  index_chain(host, served_.at(host));
  served_.erase(host);
}

std::optional<ChunkPlace> HostQueues::next(HostId host, ChunkPlace place,
                                           const std::function<bool(ChunkPlace)>& has_jobs) {
  Served& served = served_.at(host);
  QueueHead& head = served.head;
  while (!head.first_from(place) && head.bound()) {
    index_chain(host, served);
    std::vector<ChunkPlace> more;
    scan_index(store_.txn(), host, *head.bound(), [&](ChunkPlace indexed) {
      if (!has_jobs(indexed)) more.push_back(indexed);
      return more.size() < QueueHead::chunks_read_at_once;
    });
    head.extend(more);
  }
  return head.first_from(place);
}

void HostQueues::remove(HostId host, ChunkPlace place) {
  Served& served = served_.at(host);
  served.head.remove(place);
  if (std::erase(served.unindexed, place) == 0) store_.txn().erase(Table::chunks, index_key(host, place));
}

std::optional<ChunkPlace> HostQueues::first(HostId host) {
  index_chain(host);
  std::optional<ChunkPlace> found;
  scan_index(store_.txn(), host, {}, [&](ChunkPlace place) {
    found = place;
    return false;
  });
  return found;
}

void for_each_chunk(const Transaction& txn, FrameReader& log, HostId host,
                    const std::function<bool(const QueueChunk&)>& visit) {
  const auto tail =
      unpack_counter<QueueTail>(SeenSet::find_committed(txn, counter_key<QueueTail>(host)).value_or(0));
  for (std::optional<LogPosition> position = tail.newest(); position;) {
    const QueueChunk chunk = QueueChunk::decode(log.read(*position).payload);
    if (!visit(chunk)) return;
    position = chunk.previous;
  }
  scan_index(txn, host, {},
             [&](ChunkPlace place) { return visit(QueueChunk::decode(log.read(place.position).payload)); });
}

}  // namespace weft
