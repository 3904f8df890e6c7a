#pragma once

#include <deque>

#include "frontier/queue/counters.hpp"
#include "frontier/queue/domain_ranks.hpp"
#include "frontier/queue/host_queues.hpp"
#include "frontier/queue/peers.hpp"
#include "frontier/queue/url_lifecycle.hpp"
#include "frontier/rules/link_filter.hpp"

namespace weft {

// Moves URLs through the stages of url_lifecycle.hpp: it queues or skips each URL that is offered, and closes
// it when its job ends. Under a depth limit it keeps each URL at the least depth at which it has been met, so
// that the set of pages does not depend on timing. It runs on the writer's thread.
class Admission {
 public:
  struct Listener {
    // The host's queue has grown.
    std::function<void(HostId)> queued;
    // A host, or in a walk a domain, has been met for the first time.
    std::function<void(std::string_view domain, const Provenance&)> discovered;
    // A seed redirects to this URL, which is about to be admitted.
    std::function<void(const Candidate&, const Provenance&)> seed_leads_to;
  };

  // `peers` is null on a single machine.
  Admission(CrawlStore& store, const CrawlRules& rules, HostQueues& queues, Listener listener,
            Peers* peers = nullptr);

  void admit(LinkBatch batch);
  // Offers the links of a stored page again, for when the settings or the scope have changed.
  void admit_stored_links(const Page& page, RecordKind kind);
  // Gives rank to hosts of this shard, and moves them up in the line.
  void credit(const Credit& credit);
  // Queues a stored page to be fetched again.
  void refetch(const Page& page) { admit(refetch_batch(page)); }

  // These two are for `weft rebuild`, which restores every record before it offers any URL. The first appends
  // a record of another crawl, and makes it the current one of its URL, which then has `stage`.
  void restore(const Record& record, Stage stage);
  // Counts a URL that the other crawl had queued against the budgets of its host and domain.
  void restore_charge(UrlView url);

  // Whether a queue entry still stands for a fetch. If its URL has been met by a shorter path than
  // `provenance` since it was queued, or as part of a page, `nearer` is set to a provenance that says so.
  bool is_due(const QueueEntry& entry, const Provenance& provenance, std::optional<Provenance>& nearer);
  // The URL's current record, or 0 if it has none.
  RecordId record_of(std::string_view url, Purpose purpose);
  // Takes `job` off its queue, and makes record `id` its URL's current one.
  void close(const FetchJob& job, RecordId id, const Tally& tally);

  // Takes `job` off its queue with no new record. If its URL has none, it becomes unseen again.
  void withdraw(const FetchJob& job);
  // Returns a new entry for a queued URL, which replaces the one that it has. The caller must queue it.
  QueueEntry reissue(const FetchJob& job);
  bool is_queued(std::string_view url) { return state_of(fingerprint(UrlView(url))).stage == Stage::queued; }

  const KnownUrls& known() const { return known_; }
  DomainRanks& ranks() { return ranks_; }

  uint64_t queued_refetches() const { return queued_refetches_; }
  void save();

 private:
  // The host whose candidates are being admitted. Its counters are read once and its queue is written once.
  struct CurrentHost {
    HostId host = 0;
    HostId domain = 0;
    HostCounts host_counts;
    DomainCounts domain_counts;
    bool loaded = false;
    bool has_seed = false;  // A seed is among what it is being given.
  };

  UrlState state_of(const Fingerprint& key, Stage if_absent = Stage::unseen);
  LinkBatch refetch_batch(const Page& page);
  bool has_become_a_page(const Page& stored) const;

  void admit_batch(LinkBatch& batch);
  void admit_pending();
  void pass_rank(Endorsements endorsements);
  void prefetch(const Candidate& candidate, bool is_new_host) const;
  void consider(Candidate& candidate, const LinkBatch& batch);
  void queue_or_skip(Candidate& candidate, const LinkBatch& batch, UrlState state, const Sighting& sighting);
  std::optional<Veto> find_veto(Candidate& candidate, const LinkBatch& batch);
  void enqueue(Candidate& candidate, const LinkBatch& batch, UrlState state);
  void move_nearer(const Fingerprint& key, UrlState state, std::string_view parent);
  void rewrite(const Page& page, UrlState& state, bool needs_refetch);
  void flush_host(const LinkBatch& batch);
  void count_out(const FetchJob& job);
  void join_line(const LinkBatch& batch);
  void make_current(UrlView url, HostId domain, uint16_t depth, RecordId id, const Tally& tally,
                    RecordId previous);
  void settle_shorter_path(const Fingerprint& key, const UrlState& state, uint16_t fetched_depth);

  bool is_newly_embedded(const Candidate& candidate, const LinkBatch& batch);
  void embed_late(const Fingerprint& key, const Provenance& provenance);
  std::optional<Embedding> late_embedding(const Fingerprint& key);
  void settle_late_embedding(const Fingerprint& key);
  void embed_record(const Fingerprint& key, const Embedding& embedding);

  CrawlStore& store_;
  const CrawlRules& rules_;
  HostQueues& queues_;
  Listener listener_;
  Peers* peers_;
  DomainRanks ranks_;
  KnownUrls known_;
  LinkFilter filter_;
  BlockDecoder decoder_;

  std::deque<LinkBatch> pending_;  // What follows from the records that have been written again.
  CurrentHost current_;
  // What is to be added to the current host's queue, in its ordinary tier and in its nofollow tier.
  std::vector<QueueEntry> entries_;
  std::vector<QueueEntry> nofollow_entries_;
  std::vector<Candidate> for_peers_;  // What is to be forwarded from the batch in hand.
  uint64_t queued_refetches_ = 0;
  std::optional<RecordId> last_restored_;  // It is set only during a rebuild.
};

}  // namespace weft
