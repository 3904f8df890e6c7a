#include "engine/run.hpp"

#include "core/text.hpp"
#include "engine/ending.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;

constexpr Duration commit_interval = 1s;
constexpr Duration early_commit_interval = 100ms;
constexpr Duration report_interval = 1s;
constexpr Duration longest_sleep = 50ms;  // A request to stop is only seen between sleeps.
// The writer takes messages for this long at most before it supplies the schedulers again.
constexpr Duration longest_intake = 10ms;
// A list of up to this many seeds is queued whole before the first request.
constexpr uint64_t seeds_before_fetching = 20'000;
// Under a page limit, fetching waits for this many hosts at most. It is more than are served at once by
// default.
constexpr uint64_t hosts_before_spending = 50'000;

std::optional<uint64_t> pages_left(const Settings& settings, const Totals& totals) {
  const auto limit = settings.scope.max_pages;
  return limit ? std::optional(*limit - std::min(*limit, totals.answered())) : std::nullopt;
}

cluster::Presence presence_after(Ending ending) {
  if (ending == Ending::finished || ending == Ending::nothing_fetched) return cluster::Presence::finished;
  return ending == Ending::page_limit ? cluster::Presence::at_limit : cluster::Presence::stopped;
}

std::string describe_waiting(const SeedIntake& seeds) {
  if (!seeds.scope_is_complete()) return "A list of seeds is yet to be read.";
  return "Seeds that are yet to be queued: " + with_commas(seeds.seeds_waiting()) + ".";
}

}  // namespace

Run::Run(const Settings& settings, File lock, NetContext& net, const CrawlHooks& hooks, CrawlSummary& summary)
    : settings_(settings),
      net_(net),
      hooks_(hooks),
      summary_(summary),
      store_(CrawlDirectory(settings.output), std::move(lock)),
      archive_(store_, settings),
      rules_(settings),
      budget_(pages_left(settings, store_.totals())),
      pauses_(store_.directory().pauses(), wall_now()),
      role_(cluster::make_role(settings, store_, rules_, budget_)),
      frontier_(store_, settings, rules_, budget_, std::bind_front(&Run::announce_domain, this),
                role_->peers()),
      seeds_(store_, settings, rules_, frontier_, *role_),
      pipeline_{settings,
                rules_,
                frontier_.known(),
                store_.settled_reader(),
                budget_,
                pauses_,
                epoch(),
                0,
                frontier_.network(),
                frontier_.gate(),
                frontier_.backlog(),
                role_->fetch_until()},
      monitor_(settings, store_, frontier_, started_),
      next_to_announce_(store_.next_record()) {}

Epoch Run::epoch() const {
  Epoch epoch{Clock::now(), wall_now()};
  if (const auto quiet = pauses_.quiet_since()) {
    epoch.quiet_since = epoch.to_instant(*quiet);
  } else if (resumed_) {
    epoch.quiet_since = epoch.start;  // The pause file is not synced, so a power cut may have lost it.
  }
  return epoch;
}

void Run::announce_domain(std::string_view domain, const Provenance& provenance) {
  if (!hooks_.discovered) return;
  std::string_view parent =
      provenance.parent.empty() ? std::string_view() : UrlView(provenance.parent).host();
  if (rules_.walking() && !parent.empty()) parent = rules_.walk_domain(parent);
  hooks_.discovered(
      {std::string(domain), std::string(parent), provenance.depth, ++discoveries_, Clock::now() - started_});
}

bool Run::go(const RunOrders& orders, const std::atomic<bool>& stop) {
  if (!join(stop)) {
    conclude(Ending::stopped);
    if (orders.any())
      summary_.explanation = "Stopped before joining the cluster, so give the same command again.";
    return false;
  }
  prepare(orders, stop);
  workers_.emplace(pipeline_, net_);
  const Ending ending = work(stop);
  shut_down(ending);
  conclude(ending);
  // A run that reaches the page limit can still leave work for a new one. Refetches need no budget, but they
  // can't get past the jobs that fill the schedulers and do need it. And a refetched page that turns out to
  // be a sitemap makes room for another page.
  return ending == Ending::page_limit && (frontier_.has_refetches() || !frontier_.at_page_limit());
}

// Waits until the cluster, if there is one, has let this shard in. Returns false if it is stopped first.
bool Run::join(const std::atomic<bool>& stop) {
  for (Instant next_report = started_ + report_interval; !role_->join(); std::this_thread::sleep_for(5ms)) {
    if (stop) {
      role_->begin_leaving(cluster::Presence::stopped);
      return false;
    }
    if (Clock::now() < next_report) continue;
    next_report += report_interval;
    report(Clock::now());
  }
  return true;
}

// Commits the orders, the first of the new seeds and the waits that the last run left, before any request is
// made.
void Run::prepare(const RunOrders& orders, const std::atomic<bool>& stop) {
  if (orders.any()) role_->announce_new_work();
  for (const PauseFile::Wait& wait : pauses_.unexpired()) frontier_.recall(wait);
  if (orders.retry_failed) frontier_.retry_failed(wall_now());
  if (orders.recrawl) summary_.continued_recrawl = !frontier_.recrawl(wall_now(), *orders.recrawl);
  pipeline_.pass = static_cast<uint32_t>(store_.totals().pass);
  const uint64_t hosts_at_start = store_.totals().hosts;
  seeds_.poll();
  for (Instant next_report = Clock::now() + report_interval; !stop && !can_begin_fetching(hosts_at_start);) {
    take_seeds();
    if (Clock::now() < next_report) continue;
    next_report = Clock::now() + report_interval;
    report(Clock::now());
  }
  if (unsaved_) commit();
  pauses_.forget_waits();
  frontier_.send_probe_targets();
}

// Stops the other threads, and commits all that they had finished.
void Run::shut_down(Ending ending) {
  workers_->stop();
  pauses_.stopped(wall_now());
  while (auto message = pipeline_.to_write.try_take()) take(std::move(*message));
  archive_.close_file();
  if (ending != Ending::stopped && ending != Ending::outage && ending != Ending::login_lost)
    frontier_.close_pass();
  role_->begin_leaving(presence_after(ending));
  commit();
  role_->finish_leaving();
}

// Whether the seeds that still wait can be queued while the crawl fetches. A page limit must not go to the
// first few hosts of a long list, so it needs a host for each page that is left, or as many as can be served.
bool Run::can_begin_fetching(uint64_t hosts_at_start) {
  if (!seeds_.wants_step()) return true;
  const uint64_t hosts_needed =
      std::min(pages_left(settings_, store_.totals()).value_or(0), hosts_before_spending);
  return seeds_.seeds_queued() > seeds_before_fetching &&
         store_.totals().hosts - hosts_at_start >= hosts_needed;
}

void Run::take_seeds() {
  seeds_.step();
  unsaved_ = true;
  if (seeds_.wants_commit() || store_.wants_commit()) commit();
}

Ending Run::work(const std::atomic<bool>& stop) {
  for (Instant next_report = started_ + report_interval;;) {
    const Instant now = Clock::now();
    unsaved_ |= role_->step(frontier_, now);
    if (seeds_.wants_step()) take_seeds();
    const bool caught_up = frontier_.serve(now) && !seeds_.wants_step();
    unsaved_ |= !caught_up;
    workers_->deliver(frontier_.take_deliveries());
    if (frontier_.take_budget_grew()) workers_->budget_grew();
    if (const auto found = ending(now, stop)) return *found;

    if (commit_is_due(now)) commit();
    // The clock is read again, or the report of a slow commit would be replaced by the next one at once.
    if (const Instant after_commit = Clock::now(); after_commit >= next_report) {
      next_report = after_commit + report_interval;
      report(after_commit);
      if (seeds_.poll() && seeds_.wants_step() && caught_up) continue;
    }

    auto message =
        pipeline_.to_write.take(caught_up ? std::min(now + longest_sleep, next_report) : Instant::min());
    for (const Instant until = Clock::now() + longest_intake; message;) {
      take(std::move(*message));
      message = Clock::now() < until ? pipeline_.to_write.try_take() : std::nullopt;
    }
  }
}

std::optional<Ending> Run::ending(Instant now, const std::atomic<bool>& stop) {
  if (stop) return Ending::stopped;
  if (!seeds_.has_work() && role_->finished(frontier_)) {
    if (seeds_.poll()) return std::nullopt;
    const bool fetched = role_->any_fetched(!fetched_nothing(store_.totals(), settings_));
    return fetched ? Ending::finished : Ending::nothing_fetched;
  }
  // A run that began at the page limit is only there for its refetches.
  const bool at_limit = frontier_.refetches_only() ? !frontier_.has_refetches() : frontier_.at_page_limit();
  if (at_limit && !seeds_.wants_step() && role_->may_stop_at_page_limit()) return Ending::page_limit;
  if (settings_.scope.max_time && summary_.elapsed + (now - started_) >= *settings_.scope.max_time) {
    return Ending::time_limit;
  }
  if (frontier_.health().lost_login()) return Ending::login_lost;
  return frontier_.health().outage() ? std::optional(Ending::outage) : std::nullopt;
}

bool Run::commit_is_due(Instant now) const {
  const Duration interval = role_->wants_early_commit() ? early_commit_interval : commit_interval;
  return store_.wants_commit() || (unsaved_ && now >= commit_ended_ + interval);
}

void Run::take(ToWriter message) {
  unsaved_ = true;
  if (auto* parsed = std::get_if<Parsed>(&message)) {
    parsed->look_ahead.prepare(store_);
    for (const FetchResult& result : parsed->results)
      monitor_.count(result.tally.kind == RecordKind::page ? 1 : 0, result.bytes);
    for (const warc::Capture& capture : parsed->captures) archive_.append(capture);
    for (FetchResult& result : parsed->results) {
      for (LinkBatch& links : result.links) seeds_.drop_links_to_waiting_seeds(links);
    }
    frontier_.accept(parsed->block, parsed->results);
  } else if (auto* notices = std::get_if<std::vector<Notice>>(&message)) {
    for (Notice& notice : *notices) frontier_.accept(std::move(notice));
  } else {
    std::rethrow_exception(std::get<std::exception_ptr>(message));
  }
}

void Run::commit() {
  const Instant now = Clock::now();
  store_.totals().running_ms += std::chrono::round<std::chrono::milliseconds>(now - commit_began_).count();
  role_->before_commit(frontier_, !fetched_nothing(store_.totals(), settings_));
  archive_.before_commit();
  frontier_.commit();
  archive_.after_commit();
  seeds_.after_commit();
  role_->after_commit();
  unsaved_ = false;
  commit_began_ = now;
  commit_ended_ = Clock::now();
  time_committing_ += commit_ended_ - now;
  if (hooks_.page) announce_pages();
}

// Tells the library's user of the pages that have been committed since the last call.
void Run::announce_pages() {
  for (BlockDecoder decoder; next_to_announce_ < store_.next_record(); ++next_to_announce_) {
    const Record& record = store_.read(next_to_announce_, decoder);
    if (record.kind == RecordKind::page) hooks_.page(record.page);
  }
}

void Run::report(Instant now) {
  const bool writer_is_behind =
      pipeline_.to_write.fullness() >= 0.5 || std::exchange(time_committing_, {}) > report_interval * 3 / 4;
  CrawlStatus status{"running", store_.totals(),
                     monitor_.update(now, workers_ ? workers_->report() : LoopReport(), writer_is_behind)};
  role_->describe(status.activity);
  status.activity.seeds_waiting = seeds_.seeds_waiting();
  if (Activity& activity = status.activity; seeds_.has_work()) {
    const bool is_only_limit = !workers_ || activity.limited_by.empty();
    if (is_only_limit) activity.limited_by = "seeds";
    activity.explanation = (is_only_limit ? "" : activity.explanation + " ") + describe_waiting(seeds_);
  }
  publish_activity(settings_.output, status.activity);
  if (hooks_.progress) hooks_.progress(status);
}

void Run::conclude(Ending ending) {
  const HostSurvey survey = workers_ ? workers_->report().survey : HostSurvey();
  const Peers* peers = role_->peers();
  explain_ending(
      ending, {settings_, store_, rules_.scope(), frontier_.health(), peers != nullptr ? peers->pages() : 0},
      summary_);
  if (survey.waiting_for(Wait::recovery) > 0 && ending != Ending::login_lost)
    summary_.notes.push_back(monitor_.describe_failing(survey));
  for (std::string& finding : frontier_.findings()) summary_.notes.push_back(std::move(finding));
  ExtractionSummary extracted = frontier_.extraction_summary();
  summary_.items = std::move(extracted.items);
  for (std::string& note : extracted.notes) summary_.notes.push_back(std::move(note));
  if (seeds_.has_work())
    summary_.notes.push_back(describe_waiting(seeds_) + " `weft resume` goes on with them.");
  if (summary_.continued_recrawl)
    summary_.explanation += " This went on with a recrawl that had been interrupted.";
  summary_.totals = store_.totals();
  summary_.sitemaps_missed += frontier_.sitemaps_missed();
  summary_.pages += monitor_.pages();
  summary_.bytes += monitor_.bytes();
  summary_.elapsed += Clock::now() - started_;
  summary_.writer_cpu += thread_cpu_time() - cpu_at_start_;
  summary_.connections = workers_ ? workers_->connections() : settings_.fetch.connections;
  if (workers_) {
    summary_.peak_in_flight = std::max(summary_.peak_in_flight, workers_->report().peak_in_flight);
    workers_->add_latencies(summary_.latencies);
  }
  Activity activity = monitor_.conclude(summary_, survey);
  role_->describe(activity);
  activity.seeds_waiting = seeds_.seeds_waiting();
  publish_activity(settings_.output, activity);
}

}  // namespace weft
