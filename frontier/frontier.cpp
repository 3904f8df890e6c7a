#include "frontier/frontier.hpp"

#include <fmt/core.h>

#include "frontier/host_memory.hpp"
#include "frontier/revisit.hpp"

namespace weft {
namespace {

constexpr size_t most_sitemaps_per_robots = 1000;

}  // namespace

Frontier::Frontier(CrawlStore& store, const Settings& settings, CrawlRules& rules, PageBudget& budget,
                   Discovered discovered, Peers* peers)
    : store_(store),
      settings_(settings),
      rules_(rules),
      budget_(budget),
      peers_(peers),
      repeats_only_(at_page_limit()),
      roots_(store.txn(), rules.scope()),
      witnesses_(store.txn()),
      queues_(store),
      admission_(store, rules, queues_,
                 {[this](HostId host) { lender_.grew(host); }, std::move(discovered),
                  std::bind_front(&Frontier::root_at, this)},
                 peers),
      lender_(store, settings, rules, queues_, admission_, repeats_only_),
      review_(store, rules, admission_),
      sifter_(rules),
      robots_valid_from_(std::chrono::milliseconds(store.value<int64_t>(meta_key::robots_valid_from))),
      scope_grew_(store.value<uint8_t>(meta_key::scope_grew) != 0) {
  review_.notice_settings(settings);
}

void Frontier::send_witnesses() {
  for (const std::string& origin : witnesses_.origins()) {
    const std::string file = origin + "/robots.txt";
    const UrlView url(file);
    if (rules_.blocks(url.host())) continue;
    send({.host = std::string(url.host()),
          .probe = Errand{.url = file, .trusted = rules_.scope().trusts(url)}});
  }
}

bool Frontier::at_page_limit() const {
  const uint64_t elsewhere = peers_ != nullptr ? peers_->pages() : 0;
  return settings_.scope.max_pages && store_.totals().pages + elsewhere >= *settings_.scope.max_pages;
}

// False for the first seeds, and for a lone seed's redirects: neither needs a second look at the whole crawl.
bool Frontier::may_have_dropped_links() const {
  const Totals& totals = store_.totals();
  return totals.pages > totals.outcomes[static_cast<size_t>(Outcome::redirect)] || totals.sitemaps > 0 ||
         totals.skip_reasons[static_cast<size_t>(SkipReason::excluded)] > 0 || lender_.has_loans();
}

void Frontier::set_scope_grew(bool grew) {
  scope_grew_ = grew;
  store_.set_value<uint8_t>(meta_key::scope_grew, grew ? 1 : 0);
}

void Frontier::add_root(std::string_view url, bool typed) {
  if (!scope_grew_ && may_have_dropped_links() && !rules_.scope().covers(UrlView(url))) set_scope_grew(true);
  roots_.add(url, typed);
}

void Frontier::add_seeds(std::span<const Seed> seeds) {
  for (const Seed& seed : seeds) {
    add_root(seed.url, true);
    Finds finds{{.scheme_guessed = seed.scheme_guessed}};
    rules_.propose(seed.url, rules_.walking() ? Purpose::domain_root : Purpose::page, finds);
    admission_.admit(std::move(finds));
  }
}

void Frontier::root_at(const Candidate& candidate) {
  const bool covered = rules_.scope().covers(UrlView(candidate.url));
  if (!covered && peers_ != nullptr) peers_->share_root(candidate.url);
  if (!covered || !rules_.scope().has_root_on(candidate.host)) add_root(candidate.url, false);
}

// Whoever asks for another look may well have changed robots.txt since the last.
void Frontier::distrust_robots(WallTime now) {
  robots_valid_from_ = now;
  store_.set_value<int64_t>(meta_key::robots_valid_from, now.time_since_epoch().count());
}

void Frontier::retry_failed(WallTime now) {
  distrust_robots(now);
  review_.retry_failed();
}

bool Frontier::recrawl(WallTime now, Duration older_than) {
  distrust_robots(now);
  return review_.recrawl(now - std::chrono::floor<std::chrono::milliseconds>(older_than));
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

void Frontier::accept(const Block& block, std::span<Result> results) {
  RecordId id = store_.append(block);
  for (Result& result : results) {
    store_.totals().bytes += result.bytes;
    if (result.tally.outcome == Outcome::ok && (witnesses_.has_room() || &result == results.data()))
      witnesses_.add(UrlView(result.task.url).origin());
    if (result.carried) {
      carry_over(result.task, result.tally.change, *result.carried);
    } else {
      close(result.task, id++, result.tally);
    }
    for (Finds& finds : result.finds) admit(std::move(finds));
  }
}

void Frontier::close(const Task& task, RecordId id, const Tally& tally) {
  const uint64_t paid_for = store_.totals().pages + (task.counted ? 1 : 0);
  admission_.close(task, id, tally);
  lender_.returned(task);
  // It was skipped, or has turned out to be a sitemap.
  if (store_.totals().pages < paid_for) {
    budget_.give(1);
    budget_grew_ = true;
  }
}

void Frontier::carry_over(const Task& task, Change change, const CarryOver& news) {
  Record record = store_.read(admission_.record_of(task.url, task.purpose), decoder_);
  record.page.pass = static_cast<uint32_t>(store_.totals().pass);
  record.page.change = change;
  if (change == Change::unreachable) {
    record.page.setback = {news.outcome, news.status, news.error};
  } else {
    record.page.fetched_at = news.at;
    record.page.content.noindex |= news.noindex;
  }
  close(task, store_.append(record.page, record.kind), Tally::of(record.page, record.kind));
}

void Frontier::handle(const notice::Skip& skip) {
  const Task& task = skip.task;
  const Route& route = *task.route;
  const SkipReason reason = skip.veto.reason;
  // A URL that has been tried keeps its page record.
  if (const RecordId id = route.repeat ? admission_.record_of(task.url, task.purpose) : 0; id != 0) {
    if (const Record& tried = store_.read(id, decoder_); tried.kind != RecordKind::skipped) {
      const Change change = is_good(tried.page.outcome)
                                ? Change::unreachable
                                : earlier_of(tried.page, store_.totals().pass).if_still_failing;
      carry_over(
          task, change,
          {.at = tried.page.fetched_at, .error = fmt::format("{} ({})", name(reason), skip.veto.detail)});
      return;
    }
  }
  const Skipped skipped{task.url, route.parent, reason, skip.veto.detail, route.depth, task.purpose};
  close(task, store_.append(skipped), Tally::of(skipped));
  if (reason != SkipReason::https_unavailable) return;

  const std::string plain = with_plain_scheme(task.url);
  add_root(plain, true);
  Finds finds{.again = task.purpose == Purpose::domain_root};  // A walk holds both under one key.
  rules_.propose(plain, task.purpose, finds);
  admission_.admit(std::move(finds));
}

void Frontier::handle(const notice::Robots& robots) {
  host_memory::remember(store_.txn(), robots.cached);
  if (robots.sitemaps.empty() || rules_.walking()) return;
  const Url file = Url::parse(robots.cached.origin + "/robots.txt").value();
  std::vector<std::string> urls;
  for (const std::string& written : robots.sitemaps) {
    if (urls.size() == most_sitemaps_per_robots) break;
    if (const auto url = file.resolve(written)) urls.push_back(url->str());
  }
  admit(sifter_.listed_sitemaps(urls, file.str(), 0));
}

void Frontier::handle(const notice::Pause& pause) { host_memory::remember(store_.txn(), pause); }

void Frontier::handle(Errand& errand) {
  const UrlView url(errand.url);
  std::string host(url.host());
  if (rules_.blocks(host)) {
    ErrandReport report{std::move(errand),
                        {RobotsReply::Kind::unavailable, "robots.txt redirects to a blocked domain"}};
    handle(report);
    return;
  }
  if (peers_ != nullptr && peers_->own(url)) return peers_->delegate(std::move(errand));
  errand.trusted = rules_.scope().trusts(url);
  send({.host = std::move(host), .errand = std::move(errand)});
}

void Frontier::handle(ErrandReport& report) {
  if (report.errand.for_origin.empty()) return;
  const UrlView origin(report.errand.for_origin);
  if (peers_ != nullptr && peers_->own(origin)) return peers_->answer(report);
  std::string host(origin.host());
  send({.host = std::move(host), .report = std::move(report)});
}

HostMemory Frontier::memory_of(std::string_view host) {
  HostMemory memory = host_memory::load(store_.txn(), host_id(host));
  for (CachedRobots& robots : memory.robots) {
    if (robots.fetched_at < robots_valid_from_) robots.fetched_at = {};
  }
  return memory;
}

void Frontier::send(Delivery delivery) {
  delivery.memory = memory_of(delivery.host);
  deliveries_.push_back(std::move(delivery));
}

bool Frontier::serve(Instant now) {
  // By now every page that was sifted under the narrower scope has its record.
  if (scope_grew_ && drained()) {
    set_scope_grew(false);
    review_.widen();
  }
  review_.step();
  if (repeats_only_ && !review_.done()) return false;
  std::vector<Delivery> loans;
  bool rested = lender_.lend(now, loans) && review_.done();
  for (Delivery& loan : loans) {
    // The settings may have been tightened since these were queued.
    std::erase_if(loan.tasks, [&](const Task& task) {
      if (!lender_.from_earlier_run(task)) return false;
      auto veto = rules_.veto(UrlView(task.url), task.purpose, *task.route);
      if (!veto) veto = rules_.too_deep(task.purpose, task.route->depth);
      if (!veto) return false;
      handle(notice::Skip{task, std::move(*veto)});
      rested = false;
      return true;
    });
    if (!loan.tasks.empty()) send(std::move(loan));
  }
  return rested;
}

void Frontier::commit() {
  roots_.save(store_.txn());
  witnesses_.save(store_.txn());
  admission_.save();
  store_.commit();
}

}  // namespace weft
