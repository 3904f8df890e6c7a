#include "engine/shortfall.hpp"

#include <fmt/core.h>

#include <map>

#include "core/http_status.hpp"
#include "core/text.hpp"
#include "frontier/rules/login_pages.hpp"
#include "frontier/rules/revisit.hpp"
#include "store/db/record_index.hpp"
#include "store/writer_damage.hpp"

namespace weft {
namespace {

// A larger crawl is sampled in this many runs of records, spread evenly.
constexpr RecordId sampled_runs = 200;
constexpr RecordId records_per_run = 100;
// Fewer failures than this are broken pages of a small site, unless a seed is among them.
constexpr uint64_t fewest_misses = 5;
// A site that refuses this many pages, and gives none but its first, has no members' area but a wall.
constexpr uint64_t fewest_refusals_in_a_wall = 10;
// A login page links to a few others, such as those for registering and for a forgotten password.
constexpr uint64_t most_pages_around_a_login = 5;

// What the records say of one origin.
struct OriginTally {
  uint64_t fetched = 0;
  uint64_t missed = 0;
  uint64_t refused = 0;  // Those that answered 401 or 403, or sent the crawler to log in.
  uint64_t sent_to_login = 0;
  bool seed_sent_to_login = false;
  bool gave_login_page = false;
  bool has_seed = false;
  bool missed_seed = false;
  bool was_abandoned = false;  // The crawl gave up on it, so it may have many pages that were never found.
  std::string cause;           // Why its last URL was missed.

  void miss(std::string why, bool is_seed) {
    ++missed;
    missed_seed |= is_seed;
    cause = std::move(why);
  }
};

using OriginTallies = std::map<std::string, OriginTally, std::less<>>;

bool is_failure_to_connect(Outcome outcome) {
  return outcome == Outcome::dns_error || outcome == Outcome::connect_error ||
         outcome == Outcome::tls_error || outcome == Outcome::proxy_error;
}

void tally_page(const Page& page, OriginTally& origin) {
  const bool is_stale = page.change == Change::unreachable;
  const Outcome outcome = is_stale ? page.setback.outcome : page.outcome;
  const uint16_t status = is_stale ? page.setback.status : page.status;
  const bool may_pass = is_server_trouble(status);
  if (!is_stale && redirects_to_login(page)) {
    ++origin.refused;
    ++origin.sent_to_login;
    origin.seed_sent_to_login |= page.depth == 0;
  } else if (!is_stale && (is_good(outcome) || is_render_failure(outcome))) {
    if (outcome == Outcome::redirect) return;
    if (is_login_page(UrlView(page.url))) {
      origin.gave_login_page = true;
    } else {
      ++origin.fetched;
    }
  } else if (outcome == Outcome::http_error && !may_pass && !is_stale) {
    if (status == 401 || status == 403) ++origin.refused;
  } else if (outcome == Outcome::http_error) {
    origin.miss(fmt::format("status {}", status), page.depth == 0);
  } else if (outcome == Outcome::ok) {  // A refetch was skipped.
    if (!page.setback.error.starts_with(name(SkipReason::set_aside)) &&
        !page.setback.error.starts_with(name(SkipReason::robots_unavailable)))
      return;
    origin.miss(std::string(page.setback.error), page.depth == 0);
  } else if (outcome != Outcome::redirect_loop) {
    origin.miss(fmt::format("{} ({})", name(outcome), page.latest_error()), page.depth == 0);
    origin.was_abandoned |= is_failure_to_connect(outcome);
  }
}

void tally_record(const Record& record, OriginTallies& origins) {
  const bool is_skipped = record.kind == RecordKind::skipped;
  const Purpose purpose = is_skipped ? record.skipped.purpose : record.page.purpose;
  if (purpose != Purpose::page && purpose != Purpose::domain_root) return;
  const bool is_seed = (is_skipped ? record.skipped.depth : record.page.depth) == 0;
  OriginTally& origin = origins[std::string(UrlView(record.url()).origin())];
  origin.has_seed |= is_seed;
  if (record.kind == RecordKind::page) tally_page(record.page, origin);
  if (!is_skipped) return;
  const Skipped& skipped = record.skipped;
  if (skipped.reason != SkipReason::set_aside && skipped.reason != SkipReason::robots_unavailable) return;
  origin.miss(fmt::format("{} ({})", name(skipped.reason), skipped.detail), is_seed);
  origin.was_abandoned = true;
}

// Returns how many records each one that was read stands for.
double tally_records(CrawlStore& store, OriginTallies& origins) {
  const RecordId records = store.next_record() - 1;
  const RecordId stride = std::max(records_per_run, (records + sampled_runs - 1) / sampled_runs);
  BlockDecoder decoder;
  for (RecordId first = 1; first <= records; first += stride) {
    for (RecordId id = first; id < first + records_per_run && id <= records; ++id) {
      if (record_index::replacement(store.txn(), id)) continue;
      if (const Record* record = read_unless_lost(store, id, decoder)) tally_record(*record, origins);
    }
  }
  return static_cast<double>(stride) / records_per_run;
}

// Most crawls have so few failures that their totals are answer enough.
bool is_worth_reading(const Totals& totals, const ScopeSettings& scope) {
  const auto skipped = [&](SkipReason reason) { return totals.skip_reasons[static_cast<size_t>(reason)]; };
  if (skipped(SkipReason::set_aside) + skipped(SkipReason::robots_unavailable) > 0) return true;
  uint64_t failed = totals.changes[static_cast<size_t>(Change::unreachable)];
  for (size_t i = 0; i < totals.outcomes.size(); ++i) {
    if (is_failure_to_connect(static_cast<Outcome>(i)) && totals.outcomes[i] > 0) return true;
    if (!is_good(static_cast<Outcome>(i))) failed += totals.outcomes[i];
  }
  const uint64_t redirects = totals.outcomes[static_cast<size_t>(Outcome::redirect)];
  return scope.requisites || scope.check_links ? failed + redirects > 0
                                               : (failed + redirects) * 10 > totals.pages;
}

// Whether the origin refuses the crawl as a whole, and not just its private pages. A redirect may pass
// through a login page and go on, so it only counts if the crawl was left at one.
bool is_wall(const OriginTally& origin, bool ended_at_login) {
  if (origin.refused == (ended_at_login ? 0 : origin.sent_to_login)) return false;
  return origin.fetched == 0 || (origin.fetched == 1 && origin.refused >= fewest_refusals_in_a_wall) ||
         (origin.seed_sent_to_login && origin.fetched <= most_pages_around_a_login);
}

bool was_asked_for(const std::string& name, const OriginTally& origin, const EndingFacts& facts) {
  const ScopeMode mode = facts.settings.scope.mode;
  if (origin.has_seed) return true;
  if (origin.fetched == 0) return false;
  return (mode != ScopeMode::any && mode != ScopeMode::walk) ||
         facts.scope.has_root_on(host_id(UrlView(name + "/").host()));
}

}  // namespace

Shortfall measure_shortfall(const EndingFacts& facts) {
  if (!is_worth_reading(facts.store.totals(), facts.settings.scope)) return {};
  OriginTallies origins;
  const double scale = tally_records(facts.store, origins);

  OriginTally all{.fetched = static_cast<uint64_t>(static_cast<double>(facts.pages_elsewhere) / scale)};
  uint64_t at_abandoned_origins = 0;
  const bool ended_at_login =
      std::ranges::any_of(origins, [](const auto& entry) { return entry.second.gave_login_page; });
  const OriginTallies::value_type* worst = nullptr;
  for (auto& entry : origins) {
    auto& [name, origin] = entry;
    const bool is_wanted = was_asked_for(name, origin, facts);
    if (is_wanted && is_wall(origin, ended_at_login)) {
      origin.missed += std::exchange(origin.refused, 0);
      origin.cause = origin.sent_to_login > 0 ? "it asks for a login, which fetch.cookie_file can give"
                                              : "it refuses the crawler, with status 401 or 403";
      origin.was_abandoned |= origin.seed_sent_to_login;
    }
    all.fetched += origin.fetched;
    if (!is_wanted) continue;
    all.missed += origin.missed;
    all.refused += origin.refused;
    all.missed_seed |= origin.missed_seed;
    if (origin.was_abandoned) at_abandoned_origins += origin.fetched + origin.missed;
    if (origin.missed > (worst != nullptr ? worst->second.missed : 0)) worst = &entry;
  }

  const auto count = [&](uint64_t sampled) {
    return (scale > 1 ? "about " : "") +
           with_commas(static_cast<uint64_t>(static_cast<double>(sampled) * scale));
  };
  const uint64_t wanted = all.fetched + all.missed;
  const bool are_many = all.missed >= fewest_misses || all.missed_seed;
  Shortfall shortfall{.is_most = (are_many && all.missed > all.fetched) || at_abandoned_origins * 2 > wanted};
  if (worst != nullptr &&
      (shortfall.is_most || at_abandoned_origins > 0 || (are_many && all.missed * 10 > wanted))) {
    const std::string share = worst->second.missed == all.missed ? "all" : count(worst->second.missed);
    shortfall.missed = fmt::format(
        "Of {} pages, {} could not be fetched, {} of them at {}: {}. `weft resume --retry-failed` asks for "
        "them again.",
        count(wanted), count(all.missed), share, worst->first, worst->second.cause);
  }
  if (all.refused > all.fetched && all.refused >= fewest_misses) {
    shortfall.refused = fmt::format(
        "The answer to {} URLs was 401, 403 or a login page while other pages worked, so they may need a "
        "login.",
        count(all.refused));
  }
  return shortfall;
}

}  // namespace weft
