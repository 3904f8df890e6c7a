#include "frontier/queue/frontier.hpp"

#include <fmt/core.h>

#include "core/special_urls.hpp"
#include "frontier/queue/host_memory.hpp"
#include "frontier/rules/revisit.hpp"
#include "frontier/rules/seed_redirect.hpp"
#include "store/log/record_codec.hpp"
#include "store/writer_damage.hpp"

namespace weft {
namespace {

constexpr size_t most_sitemaps_per_robots = 1000;
constexpr int64_t enough_seeds = 100'000;
// A worthwhile page is credited to this many barren pages on the way to it, such as an index and its listing.
constexpr int most_leads_credited = 4;

}  // namespace

Frontier::Frontier(CrawlStore& store, const Settings& settings, CrawlRules& rules, PageBudget& budget,
                   Discovered discovered, Peers* peers)
    : store_(store),
      settings_(settings),
      rules_(rules),
      budget_(budget),
      peers_(peers),
      refetches_only_(at_page_limit()),
      roots_(store.txn(), rules.scope()),
      health_(store),
      queues_(store),
      admission_(store, rules, queues_,
                 {[this](HostId host) { dispatcher_.queue_grew(host); }, std::move(discovered),
                  std::bind_front(&Frontier::root_at, this)},
                 peers),
      patterns_(store, rules),
      gate_(settings),
      picker_(store, settings, queues_.line(), gate_, backlog_),
      allowances_(settings, admission_.ranks(), budget, health_.network(), peers),
      dispatcher_(store, settings, rules, queues_, admission_, patterns_, picker_, allowances_,
                  refetches_only_),
      gates_(store, admission_, wall_now()),
      findings_(store),
      extracted_(store),
      rescan_(store, rules, admission_),
      filter_(rules),
      robots_valid_from_(std::chrono::milliseconds(store.value<int64_t>(meta_key::robots_valid_from))),
      scope_grew_(store.value<uint8_t>(meta_key::scope_grew) != 0) {
  rescan_.notice_settings(settings);
}

void Frontier::send_probe_targets() {
  for (const std::string& origin : health_.probe_targets()) {
    const std::string file = origin + "/robots.txt";
    const UrlView url(file);
    if (!rules_.blocks(url.host()))
      send(std::string(url.host()), ProbeTarget{file, rules_.scope().trusts(url)});
  }
}

bool Frontier::at_page_limit() const {
  const uint64_t elsewhere = peers_ != nullptr ? peers_->pages() : 0;
  return settings_.scope.max_pages && store_.totals().answered() + elsewhere >= *settings_.scope.max_pages;
}

bool Frontier::holds_hosts_back() {
  return allowances_.worst_allowed() < precedence::lowest_rank &&
         queues_.line().may_have(precedence::lowest_rank);
}

// Whether any link may have been dropped for being outside the scope. None has while the first seeds are
// added, or while a lone seed redirects, so a root that is added then needs no rescan.
bool Frontier::may_have_dropped_links() const {
  const Totals& totals = store_.totals();
  return totals.pages > totals.outcomes[static_cast<size_t>(Outcome::redirect)] || totals.sitemaps > 0 ||
         totals.skip_reasons[static_cast<size_t>(SkipReason::excluded)] > 0 || dispatcher_.has_jobs_out();
}

void Frontier::set_scope_grew(bool grew) {
  scope_grew_ = grew;
  store_.set_value<uint8_t>(meta_key::scope_grew, grew ? 1 : 0);
}

void Frontier::add_root(std::string_view url, RootKind kind) {
  if (!scope_grew_ && may_have_dropped_links() && !rules_.scope().covers(UrlView(url))) set_scope_grew(true);
  roots_.add(url, kind);
}

void Frontier::add_seeds(std::span<const Seed> seeds) {
  for (const Seed& seed : seeds) {
    add_root(seed.url, RootKind::typed);
    LinkBatch batch{{.scheme_guessed = seed.scheme_guessed}, Offer::seed};
    rules_.propose(seed.url, rules_.walking() ? Purpose::domain_root : Purpose::page, batch);
    admission_.admit(std::move(batch));
  }
}

bool Frontier::has_enough_seeds() { return queues_.line().seeds_added() >= enough_seeds; }

void Frontier::root_at(const Candidate& candidate, const Provenance& provenance) {
  const Scope& scope = rules_.scope();
  const UrlView url(candidate.url);
  const bool covered = scope.covers(url);
  if (covered && (scope.has_root_on(candidate.host) || !scope.covers_host(url.host()))) return;
  const auto root = root_after_redirect(UrlView(provenance.parent), url, scope);
  if (!root) return;
  if (!covered && peers_ != nullptr) peers_->share_root(root->url);
  add_root(root->url, root->kind);
}

// A user who asks for a retry or a recrawl may have just changed robots.txt, so every cached copy expires.
void Frontier::expire_robots(WallTime now) {
  robots_valid_from_ = now;
  store_.set_value<int64_t>(meta_key::robots_valid_from, now.time_since_epoch().count());
}

void Frontier::retry_failed(WallTime now) {
  expire_robots(now);
  rescan_.retry_failed();
}

bool Frontier::recrawl(WallTime now, const RecrawlOrder& order) {
  // A recrawl of what is due may run every few minutes, so it lets cached rules live their usual time.
  if (!order.due_only) expire_robots(now);
  return rescan_.recrawl(now, order);
}

std::vector<std::string> Frontier::findings() const {
  std::vector<std::string> sentences = findings_.sentences(roots_, settings_);
  if (auto sentence = rescan_.summary()) sentences.insert(sentences.begin(), std::move(*sentence));
  return sentences;
}

void Frontier::accept(Notice notice) {
  std::visit([this](auto& message) { handle(message); }, notice);
}

void Frontier::recall(const PauseFile::Wait& wait) {
  const auto is_as_new = [&](const CachedRobots& robots) {
    return robots.fetched_at >= wait.rules_fetched_at;
  };
  if (!wait.rules_fetched_at ||
      std::ranges::none_of(host_memory::load(store_.txn(), wait.pause.host).robots, is_as_new))
    handle(wait.pause);
}

void Frontier::accept(const Block& block, std::span<FetchResult> results) {
  RecordId id = store_.append(block);
  for (FetchResult& result : results) {
    store_.totals().bytes += result.bytes;
    if (result.tally.answered && !result.carried && !result.withdrawn)
      health_.note_answer(result.job.url, &result == results.data());
    const bool failed =
        result.carried ? result.tally.change == Change::unreachable : !is_good(result.tally.outcome);
    if (failed && !result.withdrawn && result.job.purpose == Purpose::sitemap) ++sitemaps_missed_;
    RecordId own = 0;
    if (result.carried) {
      carry_over(result.job, earlier_record(result.job), result.tally.change, *result.carried);
    } else if (result.withdrawn) {
      withdraw(result.job);
    } else {
      own = result.refetched.empty() ? id++ : store_refetched(result);
      note_extraction(result);
      close(result.job, own, result.tally);
      learn_from(result);
    }
    for (LinkBatch& batch : result.links) admit(std::move(batch));
    if (own != 0 && result.tally.kind == RecordKind::sitemap) rescan_.note_sitemap(own);
    if (own == 0 || result.job.purpose != Purpose::page) continue;
    gates_.note_result(result.job.url, result.passed_gate_at);
    if (!result.redirect_to.empty() && !result.passed_gate_at)
      gates_.note_redirect(result.job.url, own, result.asked_at, result.redirect_to);
  }
}

// Call this while the record that the result replaces is still the current one.
void Frontier::note_extraction(const FetchResult& result) {
  const FetchJob& job = result.job;
  if (job.purpose == Purpose::sitemap) return;
  Extraction earlier;
  if (job.visit == Visit::refetch && admission_.record_of(job.url, job.purpose) != 0) {
    if (const Record& record = earlier_record(job); record.kind == RecordKind::page)
      extracted_.remove(record.page);
    earlier = load_extraction(store_, job.url);
  }
  extracted_.add(result.extracted);
  if (result.extraction != earlier) save_extraction(store_, job.url, result.extraction);
}

// Counts the result for its URL's patterns, and for those of the barren pages that led to it.
void Frontier::learn_from(FetchResult& result) {
  const FetchJob& job = result.job;
  if (job.visit == Visit::first && result.tally.kind == RecordKind::page)
    findings_.note_request(UrlView(job.url));
  if (result.is_empty_shell) findings_.note_shell(job.url);
  if (result.value.digest != 0) findings_.note_page(job.url, result.value.digest);
  if (!result.redirect_to.empty() && job.purpose == Purpose::page)
    findings_.note_redirect(UrlView(result.redirect_to));
  if (patterns_.learn(job, result.value)) {
    if (!result.links.empty()) patterns_.await_lead(UrlView(job.url));
    for (LinkBatch& batch : result.links) batch.provenance.parent_is_barren = true;
    return;
  }
  if (!job.provenance->parent_is_barren || job.purpose != Purpose::page) return;
  std::string lead = job.provenance->parent;
  for (int credited = 0; credited < most_leads_credited && !lead.empty(); ++credited) {
    std::string parent;
    const auto read_parent = [&] {
      const RecordId id = admission_.record_of(lead, Purpose::page);
      const Record* const record = id == 0 ? nullptr : read_unless_lost(store_, id, decoder_);
      return parent = record == nullptr ? "" : record->page.parent;
    };
    if (!patterns_.credit_lead(UrlView(lead), read_parent)) break;
    lead = std::move(parent);
  }
}

void Frontier::withdraw(const FetchJob& job) {
  admission_.withdraw(job);
  dispatcher_.job_ended(job);
  if (job.charge == Charge::paid) budget_grew_ |= budget_.give(1);
}

void Frontier::close(const FetchJob& job, RecordId id, const Tally& tally) {
  const uint64_t paid_for = store_.totals().answered() + (job.charge == Charge::paid ? 1 : 0);
  admission_.close(job, id, tally);
  if (tally.kind != RecordKind::skipped && tally.answered)
    dispatcher_.note_answer(host_id(UrlView(job.url).host()));
  dispatcher_.job_ended(job);
  // A unit goes back to the budget if the URL was skipped, got no answer, or has turned out to be a sitemap.
  if (store_.totals().answered() < paid_for) budget_grew_ |= budget_.give(1);
}

RecordId Frontier::store_refetched(const FetchResult& result) {
  Record record;
  Buffer urls;
  decode_record(result.refetched.view(), record, urls);
  return rescan_.append_revisit(record.page, record.kind,
                                admission_.record_of(result.job.url, result.job.purpose));
}

// The record that a refetch is to replace. It borrows from the store: see CrawlStore::read_previous().
const Record& Frontier::earlier_record(const FetchJob& job) {
  return store_.read_previous(admission_.record_of(job.url, job.purpose));
}

void Frontier::carry_over(const FetchJob& job, Record earlier, Change change, const CarryOver& news) {
  Page& page = earlier.page;
  page.pass = static_cast<uint32_t>(store_.totals().pass);
  page.change = change;
  if (change == Change::unreachable) {
    page.setback = {news.outcome, news.status, news.error};
  } else {
    page.fetched_at = news.at;
    page.content.noindex |= news.noindex;
  }
  close(job, rescan_.append_revisit(page, earlier.kind, earlier.id), Tally::of(page, earlier.kind));
}

void Frontier::handle(const notice::Skip& skip) {
  const auto& [job, veto] = skip;
  if (job.provenance->url_guessed) return withdraw(job);
  // A URL that has been fetched keeps its page record, with the skip noted as a failure to fetch it again.
  if (const RecordId id = job.visit == Visit::refetch ? admission_.record_of(job.url, job.purpose) : 0;
      id != 0) {
    if (const Record& earlier = store_.read_previous(id); earlier.kind != RecordKind::skipped) {
      const Page& page = earlier.page;
      const Change change =
          is_good(page.outcome) ? Change::unreachable : change_if_still_failing(page, store_.totals().pass);
      return carry_over(
          job, earlier, change,
          {.at = page.fetched_at, .error = fmt::format("{} ({})", name(veto.reason), veto.detail)});
    }
  }
  const Skipped skipped{job.url,     job.provenance->parent, veto.reason,
                        veto.detail, job.provenance->depth,  job.purpose};
  close(job, store_.append(skipped), Tally::of(skipped));
  if (veto.reason == SkipReason::https_unavailable) retry_over_http(job);
}

void Frontier::retry_over_http(const FetchJob& job) {
  const std::string plain = with_plain_scheme(job.url);
  add_root(plain, RootKind::fallback);
  // A walk keeps both schemes of a domain under one key, which has just been closed as skipped.
  LinkBatch batch{.offer = job.purpose == Purpose::domain_root ? Offer::reconsider : Offer::seed};
  rules_.propose(plain, job.purpose, batch);
  admission_.admit(std::move(batch));
}

void Frontier::handle(const notice::Robots& robots) {
  host_memory::remember(store_.txn(), robots.cached);
  const std::string file = robots.cached.origin + "/robots.txt";
  dispatcher_.note_answer(host_id(UrlView(file).host()));
  health_.note_answer(file, false);
  if (!rules_.walking()) offer_sitemaps(robots);
}

void Frontier::offer_sitemaps(const notice::Robots& robots) {
  const Url file = Url::parse(robots.cached.origin + "/robots.txt").value();
  std::vector<std::string> urls;
  for (const std::string& written : robots.sitemaps) {
    if (urls.size() == most_sitemaps_per_robots) break;
    if (const auto url = file.resolve(written)) urls.push_back(url->str());
  }
  if (!urls.empty()) return admit(filter_.listed_sitemaps(urls, file.str(), 0));

  // Many sites have a sitemap that robots.txt does not name. The usual place is tried on the seeds' hosts.
  if (!rules_.scope().has_root_on(host_id(file.view().host())) || rules_.too_deep(Purpose::sitemap, 0))
    return;
  LinkBatch guess{{.parent = file.str(), .url_guessed = true}};
  rules_.propose(robots.cached.origin + "/sitemap.xml", Purpose::sitemap, guess);
  if (!guess.candidates.front().veto) admit(std::move(guess));
}

void Frontier::handle(const notice::Pause& pause) { host_memory::remember(store_.txn(), pause); }

void Frontier::handle(const notice::LoginLost& lost) {
  health_.note(lost);
  if (!lost.ended_at.empty()) host_memory::remember(store_.txn(), lost);
}

void Frontier::handle(const Reference& reference) { host_memory::remember(store_.txn(), reference); }

void Frontier::handle(RobotsHop& hop) {
  const UrlView url(hop.url);
  std::string host(url.host());
  if (rules_.blocks(host) || is_folder_host(host)) {
    RobotsHopResult result{std::move(hop),
                           {RobotsReply::Kind::unavailable, "robots.txt redirects to a blocked domain"}};
    handle(result);
    return;
  }
  if (peers_ != nullptr && peers_->own(url)) return peers_->delegate(std::move(hop));
  hop.trusted = rules_.scope().trusts(url);
  send(std::move(host), std::move(hop));
}

void Frontier::handle(RobotsHopResult& result) {
  const UrlView origin(result.hop.for_origin);
  if (peers_ != nullptr && peers_->own(origin)) return peers_->answer(result);
  std::string host(origin.host());
  send(std::move(host), std::move(result));
}

void Frontier::handle(ResourceJob& job) {
  const UrlView url(job.request->url);
  job.trusted = rules_.scope().trusts(url);
  if (peers_ != nullptr && peers_->own(url)) job.shards_asking = settings_.cluster.shards;
  std::string host(url.host());
  send(std::move(host), std::move(job));
}

void Frontier::send(std::string host, Delivery::Body body) {
  HostMemory memory = host_memory::load(store_.txn(), host_id(host));
  for (CachedRobots& robots : memory.robots) {
    if (robots.fetched_at < robots_valid_from_) robots.fetched_at = {};
  }
  // The settings may have been tightened since a reference was fetched.
  std::erase_if(memory.references, [&](const Reference& reference) {
    return rules_.veto(UrlView(reference.url), Purpose::page, {.parent = reference.url}).has_value();
  });
  deliveries_.push_back({std::move(host), std::move(memory), std::move(body)});
}

// The settings may have been tightened since an earlier run queued the job's URL.
bool Frontier::skip_if_now_vetoed(const FetchJob& job) {
  if (!dispatcher_.from_earlier_run(job)) return false;
  auto veto = rules_.veto(UrlView(job.url), job.purpose, *job.provenance);
  if (!veto) veto = rules_.too_deep(job.purpose, job.provenance->depth);
  if (veto) handle(notice::Skip{job, *veto});
  return veto.has_value();
}

bool Frontier::serve(Instant now) {
  // The rescan waits for the queues to empty, so that it sees every page whose links met the narrower scope.
  if (scope_grew_ && drained()) {
    set_scope_grew(false);
    rescan_.widen();
  }
  rescan_.step();
  if (refetches_only_ && !rescan_.done()) return false;
  std::vector<JobBatch> batches;
  bool caught_up = dispatcher_.dispatch(now, batches) && rescan_.done();
  for (Dispatcher::Cut& cut : dispatcher_.take_cuts()) {
    findings_.note_cut(cut.pattern);
    handle(
        notice::Skip{std::move(cut.job), {SkipReason::trap, "its pattern gave nothing new: " + cut.pattern}});
    caught_up = false;
  }
  for (JobBatch& batch : batches) {
    if (std::erase_if(batch.jobs, std::bind_front(&Frontier::skip_if_now_vetoed, this)) > 0)
      caught_up = false;
    if (batch.jobs.empty()) continue;
    std::string host(UrlView(batch.jobs.front().url).host());
    send(std::move(host), std::move(batch));
  }
  return caught_up;
}

void Frontier::commit() {
  roots_.save(store_.txn());
  health_.save(store_);
  findings_.save();
  extracted_.save();
  admission_.save();
  store_.commit();
}

}  // namespace weft
