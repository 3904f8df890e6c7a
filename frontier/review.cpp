#include "frontier/review.hpp"

#include <fmt/format.h>

#include "frontier/revisit.hpp"
#include "frontier/traps.hpp"
#include "store/db/record_index.hpp"

namespace weft {
namespace {

constexpr RecordId records_per_step = 256;

// Covers the settings that can keep a URL out.
uint64_t digest_of(const Settings& settings) {
  const ScopeSettings& scope = settings.scope;
  return hash64(fmt::format(
      "{} {} {} {} {} {} {} {} {} {}\n{}\n\n{}\n\n{}\n\n{}", static_cast<int>(scope.mode), scope.cut_traps,
      scope.sitemaps, scope.check_links, scope.requisites, scope.max_depth ? *scope.max_depth : -1,
      scope.max_pages_per_host, scope.max_pages_per_domain, scope.max_hosts_per_domain,
      settings.politeness.robots, fmt::join(scope.include, "\n"), fmt::join(scope.exclude, "\n"),
      fmt::join(scope.block, "\n"), fmt::join(settings.fetch.allow_addresses, "\n")));
}

}  // namespace

Review::Review(CrawlStore& store, const CrawlRules& rules, Admission& admission)
    : store_(store), rules_(rules), admission_(admission), state_(store.value<State>(meta_key::rescan)) {}

void Review::start(Job job) {
  state_ = {(done() ? 0 : state_.jobs) | job, 1, store_.next_record(), state_.fetched_before_ms,
            state_.pass_open};
  store_.set_value(meta_key::rescan, state_);
}

void Review::retry_failed() { start(retrying); }

bool Review::recrawl(WallTime fetched_before) {
  const bool is_new = std::exchange(state_.pass_open, 1) == 0;
  if (is_new) {
    ++store_.totals().pass;
    store_.totals().changes = {};
  }
  state_.fetched_before_ms = fetched_before.time_since_epoch().count();
  start(recrawling);
  return is_new;
}

void Review::close_pass() {
  if (std::exchange(state_.pass_open, 0) != 0) store_.set_value(meta_key::rescan, state_);
}

void Review::notice_settings(const Settings& settings) {
  const uint64_t digest = digest_of(settings);
  if (store_.value<uint64_t>(meta_key::scope_digest) == digest) return;
  store_.set_value(meta_key::scope_digest, digest);
  start(reconsidering);
}

bool Review::is_superseded(RecordId id, RecordId before) const {
  return !record_index::superseded(store_.txn(), id, id + 1, before).empty();
}

// A page that has moved nearer since the review began has a new record, past the review's end.
const Record& Review::latest_of(RecordId id) {
  const Record& record = store_.read(id, decoder_);
  if (!is_superseded(id, UINT64_MAX)) return record;
  const Purpose purpose = record.kind == RecordKind::skipped ? record.skipped.purpose : record.page.purpose;
  return store_.read(admission_.record_of(record.url(), purpose), decoder_);
}

void Review::step() {
  if (done()) return;
  const RecordId stop = std::min(state_.end, state_.next + records_per_step);
  for (; state_.next < stop; ++state_.next) {
    if (is_superseded(state_.next, state_.end)) continue;
    const Record& record = latest_of(state_.next);
    if (record.kind == RecordKind::skipped) {
      review(record.skipped);
    } else {
      review(record.page, record.kind);
    }
  }
  store_.set_value(meta_key::rescan, state_);
}

void Review::review(const Skipped& skipped) {
  bool again = false;
  bool was_queued = true;
  switch (skipped.reason) {
    case SkipReason::robots: again = doing(recrawling) || doing(reconsidering); break;
    case SkipReason::robots_unavailable:
    case SkipReason::set_aside: again = doing(recrawling) || doing(retrying); break;
    case SkipReason::private_address:
      again = doing(recrawling) || doing(retrying) || doing(reconsidering);
      break;
    case SkipReason::https_unavailable: break;
    // Some traps are known only by the way that led to them, which a record doesn't keep.
    case SkipReason::trap:
      again = doing(reconsidering) && (!rules_.settings().cut_traps || skipped.depth > deepest_chain);
      was_queued = false;
      break;
    default:
      again = doing(reconsidering) || (doing(widening) && skipped.purpose == Purpose::sitemap);
      was_queued = false;
  }
  if (again)
    queue_again(skipped.url, skipped.purpose, {std::string(skipped.parent), skipped.depth}, was_queued);
}

void Review::review(const Page& page, RecordKind kind) {
  const bool stale = doing(recrawling) && page.pass < store_.totals().pass &&
                     page.fetched_at.time_since_epoch().count() <= state_.fetched_before_ms;
  const bool failed = !is_good(page.outcome) || page.change == Change::unreachable;
  const bool lacks_requisites = doing(reconsidering) && rules_.settings().requisites &&
                                !page.requisites_sought && kind == RecordKind::page && page.content_hash;
  if (stale || lacks_requisites || (failed && doing(retrying))) {
    Route route{.parent = std::string(page.parent), .depth = page.depth, .repeat = true};
    route.earlier = earlier_of(page, store_.totals().pass);
    queue_again(page.url, page.purpose, std::move(route), true);
  }
  if (doing(reconsidering) || doing(widening)) admission_.expand(page, kind);
}

void Review::queue_again(std::string_view url, Purpose purpose, Route route, bool budgeted) {
  Finds finds{.route = std::move(route), .again = true, .budgeted = budgeted};
  rules_.propose(std::string(url), purpose, finds);
  admission_.admit(std::move(finds));
}

}  // namespace weft
