#include "frontier/queue/admission.hpp"

#include <cassert>

#include "core/domain.hpp"
#include "core/wire.hpp"
#include "frontier/queue/host_budgets.hpp"
#include "frontier/rules/revisit.hpp"
#include "store/writer_damage.hpp"

namespace weft {
namespace {

constexpr size_t prefetch_distance = 16;

std::string nearer_key(const Fingerprint& key) { return wire::key(key.high, key.low); }

void count_up(uint32_t& count) { count += count < UINT32_MAX ? 1 : 0; }

bool is_target_of_seed(const Candidate& candidate, const Provenance& provenance) {
  return provenance.depth == 0 && !provenance.parent.empty() && candidate.purpose == Purpose::page &&
         !candidate.veto;
}

}  // namespace

Admission::Admission(CrawlStore& store, const CrawlRules& rules, HostQueues& queues, Listener listener,
                     Peers* peers)
    : store_(store),
      rules_(rules),
      queues_(queues),
      listener_(std::move(listener)),
      peers_(peers),
      ranks_(store, rules.settings().mode == ScopeMode::any),
      filter_(rules),
      queued_refetches_(store.value<uint64_t>(meta_key::queued_refetches)) {}

void Admission::save() {
  store_.set_value(meta_key::queued_refetches, queued_refetches_);
  queues_.line().save();
}

UrlState Admission::state_of(const Fingerprint& key, Stage if_absent) {
  const auto bits = store_.find(key);
  UrlState state = UrlState::unpack(bits.value_or(0));
  // One of our own URLs that is not queued and has no record has been withdrawn.
  if (!bits || (if_absent == Stage::unseen && state.stage == Stage::sent)) state.stage = if_absent;
  return state;
}

RecordId Admission::record_of(std::string_view url, Purpose purpose) {
  return state_of(rules_.key_of(UrlView(url), purpose)).record;
}

void Admission::admit(LinkBatch batch) {
  admit_batch(batch);
  admit_pending();
}

void Admission::admit_pending() {
  for (; !pending_.empty(); pending_.pop_front()) admit_batch(pending_.front());
}

void Admission::admit_stored_links(const Page& page, RecordKind kind) {
  // The crawl may not have kept ranks when this seed was queued.
  if (page.depth == 0 && kind == RecordKind::page && page.outcome == Outcome::ok)
    ranks_.note_seed(host_id(registrable_domain(UrlView(page.url).host())));
  if (has_become_a_page(page)) return admit(refetch_batch(page));
  for (LinkBatch& batch : filter_.links_of_stored_page(page, kind)) admit(std::move(batch));
}

void Admission::restore(const Record& record, Stage stage) {
  const bool is_skipped = record.kind == RecordKind::skipped;
  const Skipped& skipped = record.skipped;
  const Page& page = record.page;
  const UrlView url(record.url());
  const RecordId id = is_skipped ? store_.append(skipped) : store_.append(page, record.kind);
  const UrlState state{.record = id, .depth = is_skipped ? skipped.depth : page.depth, .stage = stage};
  make_current(url, host_id(registrable_domain(url.host())), state.depth, id,
               is_skipped ? Tally::of(skipped) : Tally::of(page, record.kind), 0);
  store_.put(rules_.key_of(url, is_skipped ? skipped.purpose : page.purpose), state.pack());
  last_restored_ = id;
}

void Admission::restore_charge(UrlView url) {
  const HostId host = host_id(url.host());
  const HostId domain = host_id(registrable_domain(url.host()));
  auto host_counts = load_counter<HostCounts>(store_, host);
  auto domain_counts = load_counter<DomainCounts>(store_, domain);
  if (host_counts.admitted == 0) {
    ++store_.totals().hosts;
    count_up(domain_counts.hosts);
  }
  count_up(host_counts.admitted);
  count_up(domain_counts.admitted);
  save_counter(store_, host, host_counts);
  save_counter(store_, domain, domain_counts);
}

// The record of a link check holds no links, so the URL has to be fetched again to find them.
bool Admission::has_become_a_page(const Page& stored) const {
  return stored.purpose == Purpose::link_check &&
         rules_.wants_as_page(UrlView(stored.url), {std::string(stored.parent), stored.depth});
}

LinkBatch Admission::refetch_batch(const Page& page) {
  LinkBatch batch{provenance_of_refetch(page, store_.totals().pass), Offer::refetch};
  rules_.propose(std::string(page.url), page.purpose, batch);
  return batch;
}

void Admission::pass_rank(Endorsements endorsements) {
  const float amount = ranks_.spend(endorsements.source) / static_cast<float>(endorsements.hosts.size());
  if (amount <= 0) return;
  Credit here{amount, std::move(endorsements.hosts)};
  Credit elsewhere{amount};
  if (peers_ != nullptr) {
    const auto is_foreign = [&](const Endorsed& host) { return peers_->own(host); };
    std::ranges::copy_if(here.hosts, std::back_inserter(elsewhere.hosts), is_foreign);
    std::erase_if(here.hosts, is_foreign);
  }
  credit(here);
  if (!elsewhere.hosts.empty()) peers_->credit(std::move(elsewhere));
}

void Admission::credit(const Credit& credit) {
  for (const auto& [host, domain] : credit.hosts) {
    store_.prefetch_counter(counter_key<DomainRank>(domain));
    store_.prefetch_counter(counter_key<QueueTail>(host));
  }
  for (const auto& [host, domain] : credit.hosts) {
    ranks_.credit(domain, credit.amount);
    if (queues_.line().is_waiting(host)) queues_.line().move_up(host, ranks_.precedence_of(domain));
  }
}

void Admission::admit_batch(LinkBatch& batch) {
  // Rank goes first, so that a new host joins the line in its right class.
  if (!batch.endorsements.hosts.empty()) pass_rank(std::move(batch.endorsements));
  std::vector<Candidate>& candidates = batch.candidates;
  for (size_t i = 0, ahead = 0; i < candidates.size(); ++i) {
    for (; ahead < std::min(candidates.size(), i + prefetch_distance); ++ahead)
      prefetch(candidates[ahead], ahead == 0 || candidates[ahead].host != candidates[ahead - 1].host);
    if (is_target_of_seed(candidates[i], batch.provenance))
      listener_.seed_leads_to(candidates[i], batch.provenance);
    if (candidates[i].host != current_.host) flush_host(batch);
    consider(candidates[i], batch);
  }
  flush_host(batch);
  if (for_peers_.empty()) return;
  peers_->forward(batch, for_peers_);
  for_peers_.clear();
}

// Starts to bring into the processor's cache what consider() will read.
void Admission::prefetch(const Candidate& candidate, bool is_new_host) const {
  store_.prefetch(candidate.key);
  known_.prefetch(candidate.key);
  if (!is_new_host) return;
  store_.prefetch_counter(counter_key<HostCounts>(candidate.host));
  store_.prefetch_counter(counter_key<QueueTail>(candidate.host));
  store_.prefetch_counter(counter_key<DomainCounts>(candidate.domain));
}

void Admission::consider(Candidate& candidate, const LinkBatch& batch) {
  const Provenance& provenance = batch.provenance;
  const Sighting sighting{batch.offer, provenance.depth, candidate.is_suspect()};
  if (is_conclusive(sighting)) known_.add(candidate.key, sighting.depth);

  const bool is_foreign = peers_ != nullptr && peers_->own(candidate);
  UrlState state = state_of(candidate.key, is_foreign ? Stage::unsent : Stage::unseen);
  // What a rebuild has itself skipped or sent for one stored link, another stored link may clear.
  Sighting weighed = sighting;
  if (last_restored_ && batch.offer == Offer::stored_link &&
      (state.record == 0 || state.record > *last_restored_))
    weighed.offer = Offer::link;
  Action action = decide(state, weighed, rules_.settings().max_depth.has_value());
  const bool embeds = is_newly_embedded(candidate, batch);
  if (embeds && is_foreign) action = Action::forward;
  if (action != Action::readmit) state.depth = sighting.depth;
  switch (action) {
    case Action::ignore: break;
    case Action::admit:
      if (state.stage == Stage::unseen && candidate.purpose == Purpose::domain_root)
        listener_.discovered(rules_.walk_domain(UrlView(candidate.url).host()), provenance);
      [[fallthrough]];
    case Action::readmit: queue_or_skip(candidate, batch, state, sighting); break;
    case Action::note_shorter_path:
      // The URL's job may be running, so its entry can't be replaced. is_due() and close() look here.
      store_.txn().put(Table::nearer, nearer_key(candidate.key), provenance.parent);
      store_.put(candidate.key, state.pack());
      break;
    case Action::move_nearer:
      if (read_unless_lost(store_, state.record, decoder_) == nullptr) break;
      if (store_.read(state.record, decoder_).kind == RecordKind::skipped) {
        queue_or_skip(candidate, batch, state, sighting);
      } else {
        move_nearer(candidate.key, state, provenance.parent);
      }
      break;
    case Action::forward:
      // The owner can't see the link or its page, so a URL that they rule out is not sent.
      if (candidate.veto &&
          (candidate.veto->reason == SkipReason::action || candidate.veto->reason == SkipReason::nofollow))
        break;
      state.stage = stage_after_forward(sighting);
      store_.put(candidate.key, state.pack());
      // Every shard is given the seeds, so the owner of a seed knows of it already.
      if (!provenance.parent.empty()) for_peers_.push_back(std::move(candidate));
      return;
  }
  if (embeds && action != Action::admit && action != Action::readmit) embed_late(candidate.key, provenance);
}

void Admission::queue_or_skip(Candidate& candidate, const LinkBatch& batch, UrlState state,
                              const Sighting& sighting) {
  if (!current_.loaded) {
    current_ = {candidate.host, candidate.domain, load_counter<HostCounts>(store_, candidate.host),
                load_counter<DomainCounts>(store_, candidate.domain), true};
  }
  const std::optional<Veto> veto = find_veto(candidate, batch);
  if (!veto) return enqueue(candidate, batch, state);
  if (is_insistent(batch.offer) && state.record != 0) return;  // The record that it has stands.

  const Skipped skipped{candidate.url, batch.provenance.parent, veto->reason,
                        veto->detail,  batch.provenance.depth,  candidate.purpose};
  const RecordId id = store_.append(skipped);
  store_.make_current(id, Tally::of(skipped), std::exchange(state.record, id));
  state.stage = stage_after_skip(sighting);
  store_.put(candidate.key, state.pack());
}

std::optional<Veto> Admission::find_veto(Candidate& candidate, const LinkBatch& batch) {
  const Provenance& provenance = batch.provenance;
  if (candidate.veto) return std::move(candidate.veto);
  if (auto veto = rules_.too_deep(candidate.purpose, provenance.depth)) return veto;
  if (!needs_host_budget(batch.offer) || provenance.parent.empty()) return std::nullopt;
  if (auto veto = check_host_budgets(rules_, candidate, current_.host_counts, current_.domain_counts))
    return veto;
  return candidate.family ? charge_family(store_, *candidate.family, provenance.parent) : std::nullopt;
}

void Admission::enqueue(Candidate& candidate, const LinkBatch& batch, UrlState state) {
  const bool is_new_host = current_.host_counts.admitted == 0;
  if (is_new_host) {
    ++store_.totals().hosts;
    count_up(current_.domain_counts.hosts);
    if (!rules_.walking()) listener_.discovered(UrlView(candidate.url).host(), batch.provenance);
  }
  if (is_new_host || needs_host_budget(batch.offer)) {
    count_up(current_.host_counts.admitted);
    count_up(current_.domain_counts.admitted);
  }
  if (visit_of(batch.offer) == Visit::refetch) ++queued_refetches_;
  if (batch.provenance.parent.empty()) ranks_.note_seed(candidate.domain);
  current_.has_seed |= batch.provenance.depth == 0 && candidate.purpose != Purpose::sitemap;
  ++current_.host_counts.queued;
  ++store_.totals().queued;

  state.stage = Stage::queued;
  if (state.record != 0) state.generation = (state.generation + 1) % UrlState::generations;
  store_.put(candidate.key, state.pack());
  (candidate.rel_nofollow ? nofollow_entries_ : entries_)
      .push_back({std::move(candidate.url), candidate.purpose, state.generation,
                  batch.provenance.previous ? state.record : 0});
}

void Admission::flush_host(const LinkBatch& batch) {
  if (!entries_.empty() || !nofollow_entries_.empty()) {
    save_counter(store_, current_.host, current_.host_counts);
    save_counter(store_, current_.domain, current_.domain_counts);
    const Visit visit = visit_of(batch.offer);
    if (!entries_.empty()) queues_.push(current_.host, batch.provenance, visit, Tier::ordinary, entries_);
    if (!nofollow_entries_.empty())
      queues_.push(current_.host, batch.provenance, visit, Tier::nofollow, nofollow_entries_);
    entries_.clear();
    nofollow_entries_.clear();
    join_line(batch);
    listener_.queued(current_.host);
  }
  current_ = {};
}

void Admission::join_line(const LinkBatch& batch) {
  HostLine& line = queues_.line();
  if (visit_of(batch.offer) == Visit::refetch) {
    line.join(current_.host, precedence::refetch);
  } else if (current_.has_seed) {
    line.join(current_.host, precedence::seed);
  } else if (!line.has(current_.host)) {
    line.join(current_.host, ranks_.precedence_of(current_.domain));
  }
}

// Writes a fetched page's record again, with `parent` and the depth in `state`. Its links wait in `pending_`.
void Admission::move_nearer(const Fingerprint& key, UrlState state, std::string_view parent) {
  Record record = store_.read(state.record, decoder_);
  if (record.kind == RecordKind::page) {
    Page& page = record.page;
    page.depth = state.depth;
    page.parent = parent;
    rewrite(page, state, has_become_a_page(page));
  }
  store_.put(key, state.pack());
}

// Makes `page` the current record in `state`, which the caller stores. Its refetch, or else its links, wait
// in `pending_`.
void Admission::rewrite(const Page& page, UrlState& state, bool needs_refetch) {
  const RecordId id = store_.append(page, RecordKind::page);
  store_.make_current(id, Tally::of(page, RecordKind::page), std::exchange(state.record, id));
  if (needs_refetch) {
    pending_.push_back(refetch_batch(page));
  } else {
    std::ranges::move(filter_.links_of_page(page, {}, false), std::back_inserter(pending_));
  }
}

bool Admission::is_due(const QueueEntry& entry, const Provenance& provenance,
                       std::optional<Provenance>& nearer) {
  const Fingerprint key = rules_.key_of(UrlView(entry.url), entry.purpose);
  const UrlState state = state_of(key);
  if (state.stage != Stage::queued || state.generation != entry.generation) return false;
  if (state.depth < provenance.depth) {
    nearer = provenance;
    nearer->depth = state.depth;
    nearer->parent = store_.txn().get(Table::nearer, nearer_key(key)).value_or(provenance.parent);
  }
  if (auto embedding = late_embedding(key); embedding && provenance.embedding.nesting == 0) {
    if (!nearer) nearer = provenance;
    nearer->embedding = std::move(*embedding);
  }
  return true;
}

QueueEntry Admission::reissue(const FetchJob& job) {
  const Fingerprint key = rules_.key_of(UrlView(job.url), job.purpose);
  UrlState state = state_of(key);
  state.generation = (state.generation + 1) % UrlState::generations;
  store_.put(key, state.pack());
  return {job.url, job.purpose, state.generation};
}

// Takes the job's URL out of the counts of what is queued.
void Admission::count_out(const FetchJob& job) {
  const HostId host = host_id(UrlView(job.url).host());
  auto counts = load_counter<HostCounts>(store_, host);
  --counts.queued;
  save_counter(store_, host, counts);
  --store_.totals().queued;
  if (job.visit == Visit::refetch) --queued_refetches_;
}

// Makes record `id` the URL's current one, and counts it for its host and its domain.
void Admission::make_current(UrlView url, HostId domain, uint16_t depth, RecordId id, const Tally& tally,
                             RecordId previous) {
  const Totals& totals = store_.totals();
  const uint64_t pages_before = totals.pages;
  const uint64_t answered_before = totals.answered();
  store_.make_current(id, tally, previous);
  if (totals.pages != pages_before) {
    const HostId host = host_id(url.host());
    const int64_t pages =
        load_counter<HostPages>(store_, host).pages + (totals.pages > pages_before ? 1L : -1L);
    save_counter(store_, host, HostPages{static_cast<uint32_t>(std::max(pages, 0L))});
  }
  if (!ranks_.are_kept() || totals.answered() <= answered_before) return;
  if (depth > 0) {
    ranks_.count_page(domain);
  } else if (tally.outcome == Outcome::ok) {
    // The page at the end of a seed's redirects stands for the seed. The domains on the way there don't.
    ranks_.note_seed(domain);
  }
}

void Admission::withdraw(const FetchJob& job) {
  const Fingerprint key = rules_.key_of(UrlView(job.url), job.purpose);
  UrlState state = state_of(key);
  state.stage = Stage::recorded;
  store_.put(key, state.pack());
  count_out(job);
  // A later link gets an entry of the same generation, so this one must not come back with its chain.
  queues_.index_served_chain(host_id(UrlView(job.url).host()));
}

void Admission::close(const FetchJob& job, RecordId id, const Tally& tally) {
  const UrlView url(job.url);
  const Fingerprint key = rules_.key_of(url, job.purpose);
  UrlState state = state_of(key);
  assert(state.stage == Stage::queued);
  state.stage = Stage::recorded;
  make_current(url, job.domain, job.provenance->depth, id, tally, std::exchange(state.record, id));
  store_.put(key, state.pack());
  count_out(job);
  settle_shorter_path(key, state, job.provenance->depth);
  settle_late_embedding(key);
  admit_pending();
}

// A shorter path may have been noted while the URL was queued. Without a depth limit, only a seed has one.
void Admission::settle_shorter_path(const Fingerprint& key, const UrlState& state, uint16_t fetched_depth) {
  if (!rules_.settings().max_depth && state.depth != 0) return;
  const auto noted = store_.txn().get(Table::nearer, nearer_key(key));
  if (!noted) return;
  const std::string parent(*noted);
  store_.txn().erase(Table::nearer, nearer_key(key));
  if (state.depth < fetched_depth) move_nearer(key, state, parent);
}

}  // namespace weft
