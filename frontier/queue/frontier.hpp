#pragma once

#include "core/seed.hpp"
#include "frontier/health/crawl_health.hpp"
#include "frontier/page_budget.hpp"
#include "frontier/pause_file.hpp"
#include "frontier/queue/cookie_gates.hpp"
#include "frontier/queue/dispatcher.hpp"
#include "frontier/queue/extraction_ledger.hpp"
#include "frontier/queue/fetch_result.hpp"
#include "frontier/queue/findings.hpp"
#include "frontier/queue/rescan.hpp"
#include "frontier/queue/roots.hpp"

namespace weft {

// The durable half of the frontier: what has been seen, what is queued, and what hosts have asked. It hands
// jobs to the schedulers and takes their results, and all its changes go into the store's next commit. It
// runs on the writer's thread.
class Frontier {
 public:
  using Discovered = std::function<void(std::string_view domain, const Provenance&)>;

  // `peers` is null on a single machine.
  Frontier(CrawlStore& store, const Settings& settings, CrawlRules& rules, PageBudget& budget,
           Discovered discovered, Peers* peers = nullptr);

  // Adding a seed twice does no harm.
  void add_seeds(std::span<const Seed> seeds);
  // Whether so many seeds wait in line that any more may as well stay in their list for now.
  bool has_enough_seeds();
  // Widens the scope to a seed, or to where one has redirected.
  void add_root(std::string_view url, RootKind kind);
  void admit(LinkBatch batch) { admission_.admit(std::move(batch)); }
  void credit(const Credit& credit) { admission_.credit(credit); }
  void retry_failed(WallTime now);
  // Returns false if it goes on with a recrawl that was interrupted, instead of starting a new one.
  bool recrawl(WallTime now, const RecrawlOrder& order);

  // Call this when a run ends by itself. The next recrawl is then a new one, unless refetches are left.
  void close_pass() {
    if (!has_refetches()) rescan_.close_pass();
  }

  void accept(Notice notice);
  // Takes a wait that a host asked for in the last run, which may have ended before committing it.
  void recall(const PauseFile::Wait& wait);
  // `block` holds the results' records, in order.
  void accept(const Block& block, std::span<FetchResult> results);

  // Call this once in a run, after recall(), since each delivery carries what its host has asked.
  void send_probe_targets();
  // Prepares the deliveries that the schedulers need. Returns false if there is more to do at once.
  bool serve(Instant now);
  std::vector<Delivery> take_deliveries() { return std::exchange(deliveries_, {}); }
  // Whether the page budget has been empty and has gained a unit since the last call.
  bool take_budget_grew() { return std::exchange(budget_grew_, false); }
  void note_budget_grew() { budget_grew_ = true; }

  // Any thread may use these four.
  const KnownUrls& known() const { return admission_.known(); }
  NetworkHealth& network() { return health_.network(); }
  AddressGate& gate() { return gate_; }
  Backlog& backlog() { return backlog_; }

  uint64_t sitemaps_missed() const { return sitemaps_missed_; }  // In this run.
  const CrawlHealth& health() const { return health_; }
  CrowdedAddresses::Summary crowding() const { return picker_.crowding(); }
  const Allowances& allowances() const { return allowances_; }
  // Whether hosts wait because their domains have had their shares of the page limit.
  bool holds_hosts_back();
  // Whether nothing is queued and no rescan can add to the queues.
  bool exhausted() const { return drained() && !scope_grew_; }
  bool at_page_limit() const;
  // Whether there are, or may yet be, pages to fetch again, which the page limit doesn't hold back.
  bool has_refetches() const { return admission_.queued_refetches() > 0 || !rescan_.done(); }
  // Whether the crawl was at its page limit when this run began. It then hands out nothing but refetches.
  bool refetches_only() const { return refetches_only_; }

  // What a user should know of how the scope moved and of what was left out, as sentences that hold crawled
  // text.
  std::vector<std::string> findings() const;
  // Call this after a commit.
  ExtractionSummary extraction_summary() const { return extracted_.summary(settings_); }

  // Saves what is kept in memory here, and commits the store.
  void commit();

 private:
  bool drained() const { return store_.totals().queued == 0 && rescan_.done(); }
  bool may_have_dropped_links() const;
  void set_scope_grew(bool grew);
  void root_at(const Candidate& candidate, const Provenance& provenance);
  void expire_robots(WallTime now);
  void send(std::string host, Delivery::Body body);
  bool skip_if_now_vetoed(const FetchJob& job);
  void close(const FetchJob& job, RecordId id, const Tally& tally);
  void withdraw(const FetchJob& job);
  void note_extraction(const FetchResult& result);
  void learn_from(FetchResult& result);
  void offer_sitemaps(const notice::Robots& robots);
  RecordId store_refetched(const FetchResult& result);
  const Record& earlier_record(const FetchJob& job);
  void carry_over(const FetchJob& job, Record earlier, Change change, const CarryOver& news);
  void retry_over_http(const FetchJob& job);

  void handle(const notice::Skip& skip);
  void handle(const notice::Robots& robots);
  void handle(const notice::Pause& pause);
  void handle(const notice::Outage& outage) { health_.note_outage(outage.error); }
  void handle(const notice::Refund& refund) { budget_grew_ |= budget_.give(refund.pages); }
  void handle(const notice::Crowded& crowded) { dispatcher_.take_back(crowded); }
  void handle(const notice::LoginLost& lost);
  void handle(const notice::LoginSuspect& suspect) { health_.note(suspect); }
  void handle(const Reference& reference);
  void handle(RobotsHop& hop);
  void handle(RobotsHopResult& result);
  void handle(ResourceJob& job);

  CrawlStore& store_;
  const Settings& settings_;
  CrawlRules& rules_;
  PageBudget& budget_;
  Peers* const peers_;
  const bool refetches_only_;
  Roots roots_;
  CrawlHealth health_;
  HostQueues queues_;
  Admission admission_;
  PatternYield patterns_;
  AddressGate gate_;
  Backlog backlog_;
  HostPicker picker_;
  Allowances allowances_;
  Dispatcher dispatcher_;
  CookieGates gates_;
  Findings findings_;
  ExtractionCounts extracted_;
  Rescan rescan_;
  LinkFilter filter_;
  BlockDecoder decoder_;

  WallTime robots_valid_from_;  // Rules that were cached before this must be fetched again.
  bool scope_grew_;             // The scope has grown since the stored links were last looked at.
  std::vector<Delivery> deliveries_;
  uint64_t sitemaps_missed_ = 0;
  bool budget_grew_ = false;
};

}  // namespace weft
