#include "frontier/admission.hpp"

#include <fmt/core.h>

#include <cassert>

#include "frontier/redirect.hpp"
#include "frontier/revisit.hpp"
#include "store/io/wire.hpp"

namespace weft {
namespace {

constexpr size_t prefetch_distance = 16;

std::string nearer_key(const Fingerprint& key) { return wire::key(key.high, key.low); }

void count_up(uint32_t& count) { count += count < UINT32_MAX ? 1 : 0; }

}  // namespace

Admission::Admission(CrawlStore& store, const CrawlRules& rules, HostQueues& queues, Listener listener,
                     Peers* peers)
    : store_(store),
      rules_(rules),
      queues_(queues),
      listener_(std::move(listener)),
      peers_(peers),
      sifter_(rules),
      repeats_(store.value<uint64_t>(meta_key::queued_refetches)) {}

void Admission::save() { store_.set_value(meta_key::queued_refetches, repeats_); }

void Admission::admit(Finds finds) {
  admit_one(finds);
  drain();
}

void Admission::expand(const Page& page, RecordKind kind) {
  const bool listing = kind == RecordKind::sitemap && page.outcome != Outcome::redirect;
  // A chain of refreshes that was cut for its length must not start again.
  const Route route{.redirects =
                        std::vector<uint32_t>(page.outcome == Outcome::redirect ? 0 : most_redirects)};
  Finds finds = listing ? sifter_.listed_pages(page) : links_of(page, route);
  finds.stored = true;
  admit(std::move(finds));
}

// A URL that was only checked has no links yet: once it is in the scope, it is fetched again as a page.
Finds Admission::links_of(const Page& stored, const Route& route) {
  if (stored.purpose != Purpose::link_check || !rules_.scope().covers(UrlView(stored.url)))
    return sifter_.sift(stored, route, false);
  Finds itself{.route = {.parent = std::string(stored.parent),
                         .depth = stored.depth,
                         .repeat = true,
                         .earlier = earlier_of(stored, store_.totals().pass)},
               .again = true};
  rules_.propose(std::string(stored.url), Purpose::page, itself);
  return itself;
}

void Admission::drain() {
  for (; !pending_.empty(); pending_.pop_front()) admit_one(pending_.front());
}

void Admission::admit_one(Finds& finds) {
  std::vector<Candidate>& candidates = finds.candidates;
  for (size_t i = 0, ahead = 0; i < candidates.size(); ++i) {
    for (; ahead < std::min(candidates.size(), i + prefetch_distance); ++ahead) {
      const Candidate& coming = candidates[ahead];
      store_.prefetch(coming.key);
      known_.prefetch(coming.key);
      if (ahead > 0 && coming.host == candidates[ahead - 1].host) continue;
      store_.prefetch_counter(counter_key<HostCounts>(coming.host));
      store_.prefetch_counter(counter_key<HostInbox>(coming.host));
      store_.prefetch_counter(counter_key<DomainCounts>(coming.domain));
    }
    if (finds.route.depth == 0 && !finds.route.parent.empty() && candidates[i].purpose == Purpose::page &&
        !candidates[i].veto)
      listener_.seed_leads_to(candidates[i]);
    if (candidates[i].host != group_.host) flush_group(finds.route);
    if (!finds.again && !finds.stored && !candidates[i].doubtful())
      known_.add(candidates[i].key, finds.route.depth);
    if (peers_ != nullptr && peers_->own(candidates[i])) {
      consider_for_peer(candidates[i], finds);
    } else {
      consider(candidates[i], finds);
    }
  }
  flush_group(finds.route);
  if (for_peers_.empty()) return;
  peers_->forward(finds, for_peers_);
  for_peers_.clear();
}

// Another shard's URL is kept with no record and in no queue, so that its owner hears of it only when it is
// news. Seeds reach every shard as seeds.
void Admission::consider_for_peer(Candidate& candidate, const Finds& finds) {
  const uint16_t depth = finds.route.depth;
  UrlState state{.depth = depth, .doubted = candidate.doubtful()};
  if (const auto known = store_.find(candidate.key); known && !finds.again) {
    const UrlState before = UrlState::unpack(*known);
    const bool nearer = depth < before.depth && (depth == 0 || rules_.settings().max_depth);
    if (!nearer && !(before.doubted && !state.doubted && !finds.stored)) return;
  }
  store_.put(candidate.key, state.pack());
  if (!finds.route.parent.empty()) for_peers_.push_back(std::move(candidate));
}

void Admission::consider(Candidate& candidate, const Finds& finds) {
  const auto known = store_.find(candidate.key);
  if (!known) {
    if (candidate.purpose == Purpose::domain_root) {
      listener_.discovered(rules_.walk_domain(UrlView(candidate.url).host()), finds.route);
    }
    enter(candidate, finds, {.depth = finds.route.depth});
    return;
  }
  UrlState state = UrlState::unpack(*known);
  const bool is_seed = finds.route.parent.empty();
  if (finds.again) {
    if (!state.queued) enter(candidate, finds, state);
  } else if (state.doubted && !candidate.doubtful() && !finds.stored) {
    state.depth = finds.route.depth;
    enter(candidate, finds, state);
  } else if (finds.route.depth < state.depth && (is_seed || rules_.settings().max_depth)) {
    meet_nearer(candidate, finds, state);
  }
}

void Admission::enter(Candidate& candidate, const Finds& finds, UrlState state) {
  const Route& route = finds.route;
  if (!group_.loaded) {
    group_ = {candidate.host, candidate.domain, load_counter<HostCounts>(store_, candidate.host),
              load_counter<DomainCounts>(store_, candidate.domain), true};
  }
  const bool doubtful = candidate.doubtful();
  std::optional<Veto> veto = std::move(candidate.veto);
  if (!veto) veto = rules_.too_deep(candidate.purpose, route.depth);
  const bool budgeted = route.repeat || finds.budgeted;
  if (!veto && !budgeted && !route.parent.empty()) veto = over_budget(candidate, route.parent);
  state.doubted = veto && doubtful;
  if (veto) {
    if (finds.again && state.record != 0) return;  // Its record stands.
    const Skipped skipped{candidate.url, route.parent, veto->reason,
                          veto->detail,  route.depth,  candidate.purpose};
    const RecordId id = store_.append(skipped);
    store_.make_current(id, Tally::of(skipped), std::exchange(state.record, id));
    store_.put(candidate.key, state.pack());
    return;
  }

  if (group_.host_counts.admitted == 0) {
    ++store_.totals().hosts;
    count_up(group_.domain_counts.hosts);
    if (!rules_.walking()) listener_.discovered(UrlView(candidate.url).host(), route);
  }
  if (route.repeat) ++repeats_;
  if (!budgeted || group_.host_counts.admitted == 0) {
    count_up(group_.host_counts.admitted);
    count_up(group_.domain_counts.admitted);
  }
  ++group_.host_counts.queued;
  ++store_.totals().queued;
  state.queued = true;
  if (state.record != 0) state.ticket = (state.ticket + 1) & 0x3F;
  store_.put(candidate.key, state.pack());
  entries_.push_back({std::move(candidate.url), candidate.purpose, state.ticket});
}

std::optional<Veto> Admission::over_budget(const Candidate& candidate, std::string_view parent) {
  const ScopeSettings& limits = rules_.settings();
  std::optional<Veto> veto;
  if (group_.host_counts.admitted >= limits.max_pages_per_host) {
    veto = {SkipReason::host_budget,
            fmt::format("scope.max_pages_per_host is {}", limits.max_pages_per_host)};
  } else if (group_.domain_counts.admitted >= limits.max_pages_per_domain) {
    veto = {SkipReason::domain_budget,
            fmt::format("scope.max_pages_per_domain is {}", limits.max_pages_per_domain)};
  } else if (group_.host_counts.admitted == 0 && group_.domain_counts.hosts >= limits.max_hosts_per_domain) {
    veto = {SkipReason::domain_budget,
            fmt::format("scope.max_hosts_per_domain is {}", limits.max_hosts_per_domain)};
  }
  return veto && !rules_.scope().has_root_on(candidate.host) ? veto : over_allowance(candidate, parent);
}

std::optional<Veto> Admission::over_allowance(const Candidate& candidate, std::string_view parent) {
  const std::optional<Family>& family = candidate.family;
  if (!family) return std::nullopt;
  const Fingerprint& key = family->key;
  const auto tried = std::bit_cast<FamilyCount>(store_.find(key).value_or(0));
  const auto source = static_cast<uint32_t>(hash64(parent));
  if (tried.pages > 0 && tried.last_page == source) return std::nullopt;
  if (tried.pages >= family->allowance)
    return Veto{SkipReason::trap,
                fmt::format("met with {} other {} already", tried.pages, family->differing_in)};
  store_.put(key, std::bit_cast<uint64_t>(FamilyCount{tried.pages + 1, source}));
  return std::nullopt;
}

void Admission::flush_group(const Route& route) {
  if (!entries_.empty()) {
    save_counter(store_, group_.host, group_.host_counts);
    save_counter(store_, group_.domain, group_.domain_counts);
    queues_.push(group_.host, route, entries_);
    entries_.clear();
    listener_.queued(group_.host);
  }
  group_ = {};
}

void Admission::meet_nearer(Candidate& candidate, const Finds& finds, UrlState state) {
  state.depth = finds.route.depth;
  if (state.queued) {
    // Its entry may be on loan already, so the news waits here until the entry is loaded or closed.
    store_.txn().put(Table::nearer, nearer_key(candidate.key), finds.route.parent);
    store_.put(candidate.key, state.pack());
  } else if (store_.read(state.record, decoder_).kind == RecordKind::skipped) {
    enter(candidate, finds, state);
  } else {
    move_nearer(candidate.key, state, finds.route.parent);
  }
}

// Writes a fetched page's record again, at the depth in `state`.
void Admission::move_nearer(const Fingerprint& key, UrlState state, std::string_view parent) {
  Record record = store_.read(state.record, decoder_);
  if (record.kind == RecordKind::page) {
    record.page.depth = state.depth;
    record.page.parent = parent;
    const RecordId id = store_.append(record.page, record.kind);
    store_.make_current(id, Tally::of(record.page, record.kind), std::exchange(state.record, id));
    pending_.push_back(links_of(record.page, {}));
  }
  store_.put(key, state.pack());
}

bool Admission::is_due(const QueueEntry& entry, const Route& route, std::optional<Route>& nearer) {
  const Fingerprint key = rules_.key_of(UrlView(entry.url), entry.purpose);
  const UrlState state = UrlState::unpack(store_.find(key).value_or(0));
  if (!state.queued || state.ticket != entry.ticket) return false;
  if (state.depth < route.depth) {
    nearer = route;
    nearer->depth = state.depth;
    nearer->parent = store_.txn().get(Table::nearer, nearer_key(key)).value_or(route.parent);
  }
  return true;
}

RecordId Admission::record_of(std::string_view url, Purpose purpose) {
  return UrlState::unpack(store_.find(rules_.key_of(UrlView(url), purpose)).value_or(0)).record;
}

void Admission::close(const Task& task, RecordId id, const Tally& tally) {
  const UrlView url(task.url);
  const Fingerprint key = rules_.key_of(url, task.purpose);
  UrlState state = UrlState::unpack(store_.find(key).value_or(0));
  assert(state.queued);
  state.queued = false;
  store_.make_current(id, tally, std::exchange(state.record, id));
  store_.put(key, state.pack());

  const HostId host = host_id(url.host());
  auto counts = load_counter<HostCounts>(store_, host);
  --counts.queued;
  save_counter(store_, host, counts);
  --store_.totals().queued;
  if (task.route->repeat) --repeats_;

  if (!rules_.settings().max_depth && state.depth != 0) return;
  const auto stored = store_.txn().get(Table::nearer, nearer_key(key));
  if (!stored) return;
  const std::string parent(*stored);
  store_.txn().erase(Table::nearer, nearer_key(key));
  if (state.depth < task.route->depth) move_nearer(key, state, parent);
  drain();
}

}  // namespace weft
