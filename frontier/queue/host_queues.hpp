#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "frontier/queue/host_line.hpp"
#include "frontier/queue/queue_chunk.hpp"
#include "frontier/queue/queue_head.hpp"

namespace weft {

// The durable queue of every host, and the order in which hosts get their turns.
//
// Adding to a queue only appends: a chunk to the log, chained to the host's previous one. The chain is only
// sorted into an index while the host is served, so a host that is only linked to costs no B-tree writes. A
// chunk that is used up before that stays in the chain, and if the run ends there, the next finds that its
// entries are out of date. A host must be in the line for as long as it has any chunk, and whoever pushes
// sees to that.
class HostQueues {
 public:
  explicit HostQueues(CrawlStore& store) : store_(store), line_(store) {}

  HostLine& line() { return line_; }

  void push(HostId host, const Provenance& provenance, Visit visit, Tier tier,
            std::span<const QueueEntry> entries);

  QueueChunk read(LogPosition position);

  // The functions between these two are for a host that is served.
  void begin_serving(HostId host);
  // The first chunk from `place` on that has no jobs out, which `has_jobs` must say of a chunk.
  std::optional<ChunkPlace> next(HostId host, ChunkPlace place,
                                 const std::function<bool(ChunkPlace)>& has_jobs);
  void note_jobs_out(HostId host, ChunkPlace place) { served_.at(host).head.remove(place); }
  // The chunk's jobs have ended, and it has entries left.
  void put_back(HostId host, ChunkPlace place) { served_.at(host).head.add(place); }
  void remove(HostId host, ChunkPlace place);
  // After this, no chunk that the host has had so far can come back once it is removed.
  void index_served_chain(HostId host) { index_chain(host, served_.at(host)); }
  void end_serving(HostId host);

  // The first chunk of any tier, if the host has one. The host must not be served.
  std::optional<ChunkPlace> first(HostId host);

 private:
  struct Served {
    QueueHead head;
    std::vector<ChunkPlace> unindexed;  // The chunks of its chain that are still in the queue.
    size_t chain_length = 0;
  };

  void index_chain(HostId host);
  void index_chain(HostId host, Served& served);
  void clear_chain(HostId host);

  CrawlStore& store_;
  HostLine line_;
  boost::unordered_flat_map<HostId, Served> served_;
  Buffer encoded_;
  BlockDecoder decoder_;
};

// Visits all of a host's committed chunks, until the visitor returns false. It is for processes that only
// read.
void for_each_chunk(const Transaction& txn, FrameReader& log, HostId host,
                    const std::function<bool(const QueueChunk&)>& visit);

}  // namespace weft
