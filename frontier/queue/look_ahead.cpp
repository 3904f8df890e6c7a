#include "frontier/queue/look_ahead.hpp"

#include "frontier/queue/counters.hpp"
#include "frontier/queue/marks.hpp"

namespace weft {
namespace {

// More lines than this would push each other out of the processor's cache.
constexpr size_t most_prefetched = 4096;

template <typename... Counters>
void add_counters(HostId id, std::vector<uint64_t>& counters) {
  (counters.push_back(counter_key<Counters>(id).low), ...);
}

void add_look_ups(const LinkBatch& batch, LookAhead& ahead) {
  if (!batch.endorsements.hosts.empty())
    add_counters<DomainRank, DomainActivity>(batch.endorsements.source, ahead.counters);
  for (const auto& [host, domain] : batch.endorsements.hosts) {
    add_counters<QueueTail>(host, ahead.counters);
    add_counters<DomainRank>(domain, ahead.counters);
  }
  HostId last_host = 0;
  for (const Candidate& candidate : batch.candidates) {
    ahead.keys.push_back(candidate.key);
    if (std::exchange(last_host, candidate.host) == candidate.host) continue;
    add_counters<HostCounts, QueueTail>(candidate.host, ahead.counters);
    add_counters<DomainCounts>(candidate.domain, ahead.counters);
  }
}

}  // namespace

LookAhead LookAhead::of(std::span<const FetchResult> results, const CrawlRules& rules,
                        const SettledReader& reader) {
  LookAhead ahead;
  for (const FetchResult& result : results) {
    const UrlView url(result.job.url);
    const HostId host = host_id(url.host());
    ahead.keys.push_back(rules.key_of(url, result.job.purpose));
    add_counters<HostCounts, HostPages>(host, ahead.counters);
    if (result.job.domain != 0) add_counters<DomainActivity>(result.job.domain, ahead.counters);
    ahead.counters.insert(ahead.counters.end(), result.job.patterns.begin(), result.job.patterns.end());
    if (result.value.digest != 0) {
      ahead.keys.push_back(content_key(host, result.value.digest));
      ahead.counters.push_back(indexable_key(host).low);
    }
    for (const LinkBatch& batch : result.links) add_look_ups(batch, ahead);
  }
  ahead.settled = reader.read(ahead.keys);
  ahead.keys.resize(std::min(ahead.keys.size(), most_prefetched));
  ahead.counters.resize(std::min(ahead.counters.size(), most_prefetched));
  return ahead;
}

void LookAhead::prepare(CrawlStore& store) const {
  for (const Fingerprint& key : keys) store.prefetch(key);
  for (const uint64_t counter : counters) store.prefetch_counter(counter);
  store.borrow(settled);
}

size_t LookAhead::bytes() const {
  return keys.capacity() * sizeof(Fingerprint) + counters.capacity() * sizeof(uint64_t) +
         settled.entries.capacity() * sizeof(SeenEntry);
}

}  // namespace weft
