#include "engine/ending.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "frontier/rules/revisit.hpp"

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

}  // namespace

bool fetched_nothing(const Totals& totals, const Settings& settings) {
  // A walk lists the domains at its limit without fetching them.
  if (settings.scope.mode == ScopeMode::walk &&
      totals.skip_reasons[static_cast<size_t>(SkipReason::depth)] > 0) {
    return false;
  }
  if (totals.pass > 0 && totals.changes[static_cast<size_t>(Change::gone)] > 0) return false;
  const auto count = [&](Outcome outcome) { return totals.outcomes[static_cast<size_t>(outcome)]; };
  const uint64_t pages = count(Outcome::ok) + count(Outcome::too_large) + count(Outcome::too_complex);
  if (unreachable(totals) > 0) return unreachable(totals) >= pages + count(Outcome::redirect);
  return pages + totals.sitemaps == 0;
}

std::string describe_ending(Ending ending, const Settings& settings, CrawlStore& store,
                            std::string_view trouble) {
  switch (ending) {
    case Ending::finished: break;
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
          describe(settings.fetch.max_outage), trouble);
    case Ending::nothing_fetched:
      if (unreachable(store.totals()) > 0)
        return "No page could be fetched again; the earlier records are kept.";
      return "No seed could be fetched." + seed_trouble(store);
  }
  return "Finished.";
}

}  // namespace weft
