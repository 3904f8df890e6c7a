#include "engine/ending.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "engine/login_notes.hpp"
#include "engine/shortfall.hpp"
#include "frontier/rules/revisit.hpp"
#include "store/writer_damage.hpp"

namespace weft {
namespace {

constexpr RecordId records_consulted = 100;

// How many pages a recrawl could not reach. The totals still count them under their earlier outcomes.
uint64_t unreachable(const Totals& totals) {
  return totals.changes[static_cast<size_t>(Change::unreachable)];
}

// What went wrong last among the first few records, which are the seeds' and their redirects'.
std::string seed_trouble(CrawlStore& store) {
  BlockDecoder decoder;
  std::string trouble;
  for (RecordId id = 1; id < std::min(store.next_record(), records_consulted); ++id) {
    if (read_unless_lost(store, id, decoder) == nullptr) continue;
    const Record& record = store.read(id, decoder);
    const Page& page = record.page;
    if (record.kind == RecordKind::skipped && record.skipped.purpose == Purpose::sitemap) continue;
    if (record.kind == RecordKind::skipped) {
      trouble = fmt::format(" {} was skipped: {} ({}).", record.url(), name(record.skipped.reason),
                            record.skipped.detail);
    } else if (!is_good(page.outcome)) {
      trouble =
          fmt::format(" {} ended in {} ({}).", page.url, name(page.outcome),
                      page.error.empty() ? fmt::format("status {}", page.status) : std::string(page.error));
    }
  }
  return trouble;
}

std::string describe_ending(Ending ending, const EndingFacts& facts) {
  const Settings& settings = facts.settings;
  switch (ending) {
    case Ending::finished:
    case Ending::incomplete: break;
    case Ending::page_limit:
      return fmt::format("Stopped at the limit of {} pages.",
                         with_commas(settings.scope.max_pages.value_or(0)));
    case Ending::time_limit:
      return fmt::format("Stopped at the time limit of {}.",
                         describe(settings.scope.max_time.value_or(Duration())));
    case Ending::stopped: return "Stopped, with everything saved.";
    case Ending::outage:
      return fmt::format(
          "Stopped after {} in which no host answered ({}): they or the network are down. Nothing is lost.",
          describe(settings.fetch.max_outage), facts.health.outage().value_or(""));
    case Ending::nothing_fetched:
      if (unreachable(facts.store.totals()) > 0)
        return "Incomplete. No page could be fetched again; the earlier records are kept.";
      return "Incomplete. No seed could be fetched." + seed_trouble(facts.store);
    case Ending::login_lost:
      return "Incomplete. " + describe_lost_login(settings, facts.health.lost_login().value());
  }
  return "Finished.";
}

// A crawl that is known to be damaged never counts as finished.
void tell_of_damage(Ending ending, CrawlStore& store, CrawlSummary& summary) {
  const std::vector<Damage> found = find_evident_damage(store);
  if (found.empty()) return;
  summary.ending = Ending::incomplete;
  summary.is_damaged = true;
  summary.explanation = "Incomplete. The crawl is damaged, and `weft verify` says what it has lost." +
                        (ending == Ending::finished ? "" : " " + summary.explanation);
  if (const DamageListener& listener = process_damage_listener()) {
    for (const Damage& damage : found) listener(damage);
  } else {
    summary.notes.push_back(found.front().message() + ". " + rebuild_advice(store.directory().root()));
  }
}

}  // namespace

bool fetched_nothing(const Totals& totals, const Settings& settings) {
  // A walk lists the domains at its limit without fetching them.
  if (settings.scope.mode == ScopeMode::walk &&
      totals.skip_reasons[static_cast<size_t>(SkipReason::depth)] > 0) {
    return false;
  }
  if (totals.pass > 0 && totals.changes[static_cast<size_t>(Change::gone)] > 0) return false;
  const auto count = [&](Outcome outcome) { return totals.outcomes[static_cast<size_t>(outcome)]; };
  const uint64_t pages = count(Outcome::ok) + count(Outcome::too_large) + count(Outcome::too_complex) +
                         count(Outcome::render_timeout) + count(Outcome::render_crash) +
                         count(Outcome::render_incomplete);
  if (unreachable(totals) > 0) return unreachable(totals) >= pages + count(Outcome::redirect);
  return pages + totals.sitemaps == 0;
}

void explain_ending(Ending ending, const EndingFacts& facts, CrawlSummary& summary) {
  summary.ending = ending;
  summary.explanation = describe_ending(ending, facts);
  summary.notes = login_notes(facts.settings, facts.health);
  if (ending != Ending::finished && ending != Ending::page_limit && ending != Ending::time_limit) return;

  const Shortfall shortfall = measure_shortfall(facts);
  if (shortfall.is_most) {
    summary.ending = Ending::incomplete;
    summary.explanation =
        "Incomplete. " + shortfall.missed + (ending == Ending::finished ? "" : " " + summary.explanation);
  } else if (!shortfall.missed.empty()) {
    summary.notes.push_back(shortfall.missed);
  }
  if (!shortfall.refused.empty()) summary.notes.push_back(shortfall.refused);
  tell_of_damage(ending, facts.store, summary);
}

}  // namespace weft
