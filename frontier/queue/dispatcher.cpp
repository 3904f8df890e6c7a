#include "frontier/queue/dispatcher.hpp"

#include <numeric>

#include "core/domain.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;

constexpr Duration turn_length = 1min;

// A host gets enough URLs to keep it busy while the writer commits.
constexpr Duration reserve_time = 2s;
constexpr size_t least_window = 16;
constexpr size_t most_window = 1024;
constexpr size_t most_jobs = 100'000;
// A page that waits for the browser is still a job, and must not keep the host's other pages waiting.
constexpr size_t window_for_rendering = 256;

// These bound one visit's reading of chunks that give no job.
constexpr size_t most_chunks_left_waiting = 8;
constexpr size_t most_chunks_per_visit = 2048;

// A scheduler takes a host's jobs by tier, then the promising before the doubtful, and then the shallowest.
uint32_t job_priority(Tier tier, PatternYield::Standing standing, uint16_t depth) {
  return static_cast<uint32_t>(tier) << 17 | (standing == PatternYield::Standing::doubtful ? 1U : 0U) << 16 |
         depth;
}

}  // namespace

Dispatcher::Dispatcher(CrawlStore& store, const Settings& settings, const CrawlRules& rules,
                       HostQueues& queues, Admission& admission, PatternYield& patterns, HostPicker& picker,
                       Allowances& allowances, bool refetches_only)
    : store_(store),
      settings_(settings),
      rules_(rules),
      queues_(queues),
      admission_(admission),
      patterns_(patterns),
      picker_(picker),
      allowances_(allowances),
      refetches_only_(refetches_only),
      run_start_(store.queue_log().end()) {}

size_t Dispatcher::Served::jobs_up_to(Tier last) const {
  return std::accumulate(jobs.begin(), jobs.begin() + static_cast<size_t>(last) + 1, size_t{0});
}

// How many jobs one host may have out.
size_t Dispatcher::window() const {
  const auto by_pace =
      (settings_.render.is_on() ? window_for_rendering : 0) +
      static_cast<size_t>(reserve_time / std::max<Duration>(settings_.politeness.delay, 1ms));
  const size_t share = most_jobs / served_.size();
  return std::max(std::min({by_pace, share, most_window}),
                  least_window + 2 * (settings_.politeness.connections_per_host - 1));
}

void Dispatcher::visit_later(HostId host, Served& served) {
  if (!std::exchange(served.listed, true)) to_visit_.push_back(host);
}

void Dispatcher::queue_grew(HostId host) {
  if (const auto found = served_.find(host); found != served_.end()) visit_later(host, found->second);
}

void Dispatcher::job_ended(const FetchJob& job) {
  const HostId host = host_id(UrlView(job.url).host());
  Served& served = served_.at(host);
  OpenChunk& chunk = served.open_chunks.at(job.chunk);
  --served.jobs[static_cast<size_t>(QueueChunk::tier_of(chunk.priority))];
  if (--chunk.jobs == 0) {
    if (chunk.has_waiting) {
      queues_.put_back(host, {chunk.priority, job.chunk});
    } else {
      queues_.remove(host, {chunk.priority, job.chunk});
    }
    served.open_chunks.erase(job.chunk);
  }
  patterns_.job_ended(job);
  if (allowances_.covers(job)) allowances_.job_ended(served.domain);
  visit_later(host, served);
}

void Dispatcher::take_back(const notice::Crowded& crowded) {
  Served& served = served_.at(host_id(UrlView(crowded.jobs.front().url).host()));
  served.crowded_at = crowded.address;
  for (const FetchJob& job : crowded.jobs) {
    served.open_chunks.at(job.chunk).has_waiting = true;
    job_ended(job);
  }
}

void Dispatcher::note_answer(HostId host) {
  picker_.note_answer(host);
  if (const auto found = served_.find(host); found != served_.end())
    allowances_.note_answer(found->second.domain);
}

bool Dispatcher::has_jobs_out() const {
  return std::ranges::any_of(served_, [](const auto& entry) { return !entry.second.open_chunks.empty(); });
}

Precedence Dispatcher::worst_served() const {
  return refetches_only_ ? precedence::refetch : allowances_.worst_allowed();
}

bool Dispatcher::dispatch(Instant now, std::vector<JobBatch>& batches) {
  const std::vector<HostPicker::Pick> picks = picker_.pick(served_.size(), worst_served(), now);
  for (const HostPicker::Pick pick : picks) start_turn(pick, now);
  allowances_.update(now);
  for (const HostId host : std::exchange(to_visit_, {})) visit(host, now, batches);
  return picks.size() < HostPicker::most_at_once;
}

void Dispatcher::start_turn(HostPicker::Pick pick, Instant now) {
  const HostId host = pick.turn.host;
  Served served{.turn = pick.turn, .since = now, .from_crowded_line = pick.from_crowded_line};
  if (admission_.ranks().are_kept()) {
    if (const auto first = queues_.first(host))
      served.domain =
          host_id(registrable_domain(UrlView(queues_.read(first->position).entries.at(0).url).host()));
  }
  queues_.begin_serving(host);
  allowances_.turn_started(served.domain, now);
  visit_later(host, served_.emplace(host, std::move(served)).first->second);
}

void Dispatcher::end_turn(const Served& served) {
  queues_.end_serving(served.turn.host);
  std::optional<Precedence> next;
  if (const auto first = queues_.first(served.turn.host)) {
    const bool is_seed =
        first->priority == QueueChunk::seed_priority && queues_.read(first->position).provenance.depth == 0;
    next = first->priority == QueueChunk::refetch_priority ? precedence::refetch
           : is_seed                                       ? precedence::seed
                                                           : allowances_.precedence_of(served.domain);
  }
  picker_.end_turn(served.turn, next, served.crowded_at);
  allowances_.turn_ended(served.domain);
}

bool Dispatcher::gives_way(const Served& served, Instant now) {
  if (served.crowded_at) return true;
  const HostLine& line = queues_.line();
  return !refetches_only_ && picker_.is_full() && now - served.since >= turn_length &&
         line.may_have(worst_served()) && line.may_have(allowances_.precedence_of(served.domain));
}

void Dispatcher::visit(HostId host, Instant now, std::vector<JobBatch>& batches) {
  Served& served = served_.at(host);
  served.listed = false;
  const bool is_leaving = gives_way(served, now);
  Loading loading{host, served};
  for (const Tier tier : {Tier::ordinary, Tier::nofollow, Tier::aside}) {
    if (is_leaving || !load(loading, tier) || served.jobs_up_to(tier) > 0 || refetches_only_) break;
  }
  if (!loading.jobs.empty()) {
    batches.push_back({std::move(loading.jobs), load_counter<HostCounts>(store_, host).queued,
                       precedence::of_rank(admission_.ranks().standing(served.domain).rank),
                       std::exchange(served.from_crowded_line, false)});
  }
  if (!served.open_chunks.empty()) return;
  end_turn(served);
  served_.erase(host);
}

// Tops up the host's jobs from one tier. Returns whether it came to the end of that tier.
bool Dispatcher::load(Loading& loading, Tier tier) {
  const Served& served = loading.served;
  const size_t most = window();
  if (served.jobs_up_to(tier) > most / 2) return false;
  const auto has_jobs = [&](ChunkPlace place) { return served.open_chunks.contains(place.position); };
  for (ChunkPlace from{QueueChunk::lowest_priority(tier)}; served.jobs_up_to(tier) < most;) {
    const std::optional<ChunkPlace> place = queues_.next(loading.host, from, has_jobs);
    if (!place || QueueChunk::tier_of(place->priority) > tier ||
        (refetches_only_ && place->priority != QueueChunk::refetch_priority))
      return true;
    if (loading.chunks_left_waiting >= most_chunks_left_waiting ||
        ++loading.chunks_read > most_chunks_per_visit)
      return false;
    load_chunk(loading, *place);
    if (loading.is_at_allowance) return false;
    from = place->next();
  }
  return false;
}

// The scope may have grown since the link was met, here or in another shard. The URL is then fetched as a
// page, and without the validators of an earlier check, since a 304 would leave it with no content.
void Dispatcher::promote_link_check(FetchJob& job) const {
  if (!rules_.wants_as_page(UrlView(job.url), *job.provenance)) return;
  job.purpose = Purpose::page;
  if (!job.provenance->previous) return;
  Provenance unconditional = *job.provenance;
  unconditional.previous->etag.clear();
  unconditional.previous->last_modified.clear();
  job.provenance = std::make_shared<const Provenance>(std::move(unconditional));
}

// Returns nothing if the entry is out of date.
std::optional<FetchJob> Dispatcher::make_job(const std::shared_ptr<const Provenance>& provenance, Visit visit,
                                             QueueEntry& entry, LogPosition position) {
  std::optional<Provenance> nearer;
  if (!admission_.is_due(entry, *provenance, nearer)) return std::nullopt;
  const bool trusted = rules_.scope().trusts(UrlView(entry.url));
  const bool adds_page = visit == Visit::first && entry.purpose != Purpose::sitemap;
  FetchJob job{.url = std::move(entry.url),
               .purpose = entry.purpose,
               .provenance = nearer ? std::make_shared<const Provenance>(*nearer) : provenance,
               .chunk = position,
               .trusted = trusted,
               .visit = visit,
               .charge = adds_page ? Charge::due : Charge::exempt};
  if (job.purpose == Purpose::link_check && job.provenance->embedding.nesting > 0)
    job.purpose = Purpose::requisite;
  if (job.purpose == Purpose::link_check) promote_link_check(job);
  return job;
}

void Dispatcher::load_chunk(Loading& loading, ChunkPlace place) {
  using Standing = PatternYield::Standing;
  QueueChunk chunk = queues_.read(place.position);
  // Cookies don't outlive a run, so a chain of redirects that had set one may have to go round again.
  if (place.position < run_start_ && !chunk.provenance.redirects.empty())
    chunk.provenance.fresh_cookies = true;
  const auto provenance = std::make_shared<const Provenance>(std::move(chunk.provenance));
  const bool is_aside = chunk.tier == Tier::aside;
  const bool is_judged = chunk.visit == Visit::first && provenance->redirects.empty();

  OpenChunk open{place.priority};
  std::vector<QueueEntry> put_aside;
  for (QueueEntry& entry : chunk.entries) {
    // A chunk is read again and again while a trial lasts, so its waiting URLs must be cheap to pass over.
    if (loading.is_at_allowance || (is_judged && loading.is_in_full_folder(entry))) {
      open.has_waiting = true;
      continue;
    }
    std::optional<FetchJob> job = make_job(provenance, chunk.visit, entry, place.position);
    if (!job) continue;
    job->domain = loading.served.domain;
    const bool needs_allowance = allowances_.covers(*job);
    if (needs_allowance && !allowances_.allows_job(loading.served.domain)) {
      loading.is_at_allowance = open.has_waiting = true;
      continue;
    }
    const size_t jobs_before = open.jobs;
    job->is_nofollow = chunk.tier == Tier::nofollow;
    PatternYield::Ruling ruling = patterns_.judge(*job, !is_aside);
    if (ruling.standing == Standing::promising || ruling.standing == Standing::doubtful) {
      job->priority = job_priority(chunk.tier, ruling.standing, job->provenance->depth_in_queue());
      loading.jobs.push_back(std::move(*job));
      ++open.jobs;
    } else if (ruling.standing == Standing::exhausted && !is_aside) {
      put_aside.push_back(admission_.reissue(*job));
    } else if (ruling.standing == Standing::exhausted && loading.was_idle && loading.jobs.empty()) {
      cuts_.push_back({std::move(*job), std::move(ruling.pattern)});
      ++open.jobs;
    } else {
      open.has_waiting = true;
      if (!ruling.folder.empty()) loading.full_folder = std::move(ruling.folder);
    }
    if (needs_allowance && open.jobs > jobs_before) allowances_.job_started(loading.served.domain);
  }
  if (!put_aside.empty()) queues_.push(loading.host, *provenance, chunk.visit, Tier::aside, put_aside);

  loading.served.jobs[static_cast<size_t>(chunk.tier)] += open.jobs;
  if (open.jobs > 0) {
    loading.served.open_chunks[place.position] = open;
    queues_.note_jobs_out(loading.host, place);
  } else if (open.has_waiting) {
    ++loading.chunks_left_waiting;
  } else {
    queues_.remove(loading.host, place);
  }
}

}  // namespace weft
