#include "frontier/queue/dispatcher.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;

constexpr Duration turn_length = 1min;
constexpr size_t hosts_per_connection = 20;  // A polite host is idle most of the time.
constexpr size_t least_hosts = 1000;
constexpr size_t hosts_started_at_once = 500;

// A host gets enough URLs to keep it busy while the writer commits.
constexpr Duration reserve_time = 2s;
constexpr size_t least_window = 16;
constexpr size_t most_window = 1024;
constexpr size_t most_jobs = 100'000;

}  // namespace

Dispatcher::Dispatcher(CrawlStore& store, const Settings& settings, const CrawlRules& rules,
                       HostQueues& queues, Admission& admission, bool refetches_only)
    : store_(store),
      settings_(settings),
      rules_(rules),
      queues_(queues),
      admission_(admission),
      refetches_only_(refetches_only),
      run_start_(store.queue_log().end()) {}

// How many jobs one host may have out.
size_t Dispatcher::window() const {
  const auto by_pace =
      static_cast<size_t>(reserve_time / std::max<Duration>(settings_.politeness.delay, 1ms));
  const size_t share = most_jobs / served_.size();
  return std::max(std::min({by_pace, share, most_window}),
                  least_window + 2 * (settings_.politeness.connections_per_host - 1));
}

void Dispatcher::visit_later(HostId host, Served& served) {
  if (!std::exchange(served.listed, true)) to_visit_.push_back(host);
}

void Dispatcher::queue_grew(HostId host) {
  if (const auto found = served_.find(host); found != served_.end()) {
    visit_later(host, found->second);
  } else if (refetches_only_) {
    next_turn_ = 0;  // The host may have been passed over when it had nothing to refetch.
  }
}

void Dispatcher::job_ended(const FetchJob& job) {
  const HostId host = host_id(UrlView(job.url).host());
  Served& served = served_.at(host);
  OpenChunk& chunk = served.open_chunks.at(job.chunk);
  if (--chunk.jobs == 0) {
    queues_.remove(host, {chunk.priority, job.chunk});
    served.open_chunks.erase(job.chunk);
  }
  --served.jobs;
  visit_later(host, served);
}

bool Dispatcher::has_jobs_out() const {
  return std::ranges::any_of(served_, [](const auto& entry) { return entry.second.jobs > 0; });
}

bool Dispatcher::dispatch(Instant now, std::vector<JobBatch>& batches) {
  const size_t capacity = std::max(least_hosts, settings_.fetch.connections * hosts_per_connection);
  const auto waiting = [&] {
    return served_.size() < capacity ? queues_.turn_at_or_after(next_turn_) : std::nullopt;
  };
  for (size_t started = 0; started < hosts_started_at_once; ++started) {
    const auto turn = waiting();
    if (!turn) break;
    next_turn_ = turn->number + 1;
    visit_later(turn->host, served_.try_emplace(turn->host, Served{*turn, now}).first->second);
  }
  for (const HostId host : std::exchange(to_visit_, {})) visit(host, now, batches);
  return !waiting();
}

void Dispatcher::visit(HostId host, Instant now, std::vector<JobBatch>& batches) {
  Served& served = served_.at(host);
  served.listed = false;
  const size_t most = window();
  if (served.jobs > most / 2) return;
  const bool gives_way =
      !refetches_only_ && now - served.since >= turn_length && queues_.turn_at_or_after(next_turn_);
  if (std::vector<FetchJob> jobs =
          gives_way ? std::vector<FetchJob>() : load(host, served, most - served.jobs);
      !jobs.empty()) {
    batches.push_back({std::move(jobs), load_counter<HostCounts>(store_, host).queued});
  }
  if (served.jobs != 0) return;
  if (!refetches_only_) queues_.end_turn(served.turn);
  served_.erase(host);
}

std::vector<FetchJob> Dispatcher::load(HostId host, Served& served, size_t wanted) {
  std::vector<FetchJob> jobs;
  const auto available = [&](ChunkPlace place) {
    return !served.open_chunks.contains(place.position) && (!refetches_only_ || place.priority == 0);
  };
  while (jobs.size() < wanted) {
    const size_t count = wanted - jobs.size();
    const std::vector<ChunkPlace> places = queues_.front(host, count, available);
    for (const ChunkPlace place : places) {
      if (jobs.size() < wanted) load_chunk(host, place, served, jobs);
    }
    if (places.size() < count) break;
  }
  served.jobs += jobs.size();
  return jobs;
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

void Dispatcher::load_chunk(HostId host, ChunkPlace place, Served& served, std::vector<FetchJob>& jobs) {
  QueueChunk chunk = queues_.read(place.position);
  // Cookies don't outlive a run, so a chain of redirects that had set one may have to go round again.
  if (place.position < run_start_ && !chunk.provenance.redirects.empty())
    chunk.provenance.fresh_cookies = true;
  const auto provenance = std::make_shared<const Provenance>(std::move(chunk.provenance));
  const size_t before = jobs.size();
  for (QueueEntry& entry : chunk.entries) {
    std::optional<Provenance> nearer;
    if (!admission_.is_due(entry, *provenance, nearer)) continue;
    const bool trusted = rules_.scope().trusts(UrlView(entry.url));
    const bool adds_page = chunk.visit == Visit::first && entry.purpose != Purpose::sitemap;
    jobs.push_back({.url = std::move(entry.url),
                    .purpose = entry.purpose,
                    .provenance = nearer ? std::make_shared<const Provenance>(*nearer) : provenance,
                    .chunk = place.position,
                    .trusted = trusted,
                    .visit = chunk.visit,
                    .charge = adds_page ? Charge::due : Charge::exempt,
                    .priority = nearer ? nearer->depth : provenance->depth});
    if (entry.purpose == Purpose::link_check) promote_link_check(jobs.back());
  }
  if (jobs.size() == before) {
    queues_.remove(host, place);
  } else {
    served.open_chunks[place.position] = {place.priority, jobs.size() - before};
  }
}

}  // namespace weft
