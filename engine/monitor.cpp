#include "engine/monitor.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "frontier/queue/counters.hpp"

namespace weft {
namespace {

constexpr size_t samples_kept = 300;
// Rates are averaged, because a polite crawl of one site gives a page in some seconds and none in others.
constexpr size_t samples_averaged = 5;
constexpr size_t most_busiest_hosts = 10;

}  // namespace

Monitor::Monitor(const Settings& settings, CrawlStore& store, Frontier& frontier, Instant now)
    : settings_(settings), store_(store), frontier_(frontier), last_at_(now) {
  activity_.busiest_hosts = read_activity(settings.output).busiest_hosts;
}

const Activity& Monitor::update(Instant now, const LoopReport& loops, bool writer_behind) {
  const double seconds = to_seconds(now - std::exchange(last_at_, now));
  std::vector<RateSample>& history = activity_.history;
  activity_.at = wall_now();
  history.push_back({activity_.at, static_cast<double>(pages_ - std::exchange(last_pages_, pages_)) / seconds,
                     static_cast<double>(bytes_ - std::exchange(last_bytes_, bytes_)) / seconds,
                     store_.totals().queued});
  if (history.size() > samples_kept) history.erase(history.begin());

  const auto recent = std::span(history).last(std::min(history.size(), samples_averaged));
  activity_.pages_per_second = activity_.bytes_per_second = 0;
  for (const RateSample& sample : recent) {
    activity_.pages_per_second += sample.pages_per_second / static_cast<double>(recent.size());
    activity_.bytes_per_second += sample.bytes_per_second / static_cast<double>(recent.size());
  }
  activity_.in_flight = loops.in_flight;
  activity_.active_hosts = loops.survey.hosts;
  list_hosts(loops.survey);
  diagnose(loops, writer_behind);
  activity_.explanation += describe_waiting_on_disk();
  return activity_;
}

// A scheduler sees only the head of a host's queue, and only this run, so the counts come from the store.
HostActivity Monitor::recounted(HostActivity host) {
  const HostId id = host_id(host.host);
  host.fetched = load_counter<HostPages>(store_, id).pages;
  host.set_queued(load_counter<HostCounts>(store_, id).queued);
  return host;
}

void Monitor::list_hosts(const HostSurvey& survey) {
  const auto ranked = [&](std::vector<HostActivity> hosts, auto measure) {
    for (HostActivity& host : hosts) host = recounted(std::move(host));
    std::erase_if(hosts, [&](const HostActivity& host) { return host.*measure == 0; });
    std::ranges::stable_sort(hosts, std::greater(), measure);
    return hosts;
  };
  activity_.longest_tails = ranked(survey.longest_tails, &HostActivity::tail_seconds);
  activity_.slowest_hosts = ranked(survey.slowest, &HostActivity::mean_ms);

  // A host keeps its place among the busiest after its scheduler has forgotten it.
  std::vector<HostActivity> busiest = survey.busiest;
  for (const HostActivity& earlier : activity_.busiest_hosts) {
    if (std::ranges::count(busiest, earlier.host, &HostActivity::host) == 0)
      busiest.push_back({.host = earlier.host, .mean_ms = earlier.mean_ms});
  }
  activity_.busiest_hosts = ranked(std::move(busiest), &HostActivity::fetched);
  if (activity_.busiest_hosts.size() > most_busiest_hosts) activity_.busiest_hosts.resize(most_busiest_hosts);
}

std::string Monitor::describe_failing(const HostSurvey& survey) {
  if (survey.failing.empty()) return "";
  const HostActivity worst = recounted(survey.failing.front());
  const uint64_t others = survey.waiting_for(Wait::recovery) + survey.waiting_for(Wait::retry) - 1;
  return fmt::format(
      "{} is failing, with {} queued, and waits for {}.{}", worst.host, with_commas(worst.queued),
      worst.waiting_for,
      others == 0 ? "" : fmt::format(" Other hosts that are failing: {}.", with_commas(others)));
}

// Each sentence starts with a space.
std::string Monitor::describe_waiting_on_disk() {
  std::string text;
  if (const CrowdedAddresses::Summary crowds = frontier_.crowding(); crowds.hosts > 0) {
    text += fmt::format(
        " The address {} is crowded: it gets a request every {} (politeness.ip_delay), and the hosts "
        "that wait for it number {}.",
        crowds.most_crowded.str(), describe(frontier_.gate().spacing()), with_commas(crowds.hosts_there));
    if (crowds.addresses > 1)
      text += fmt::format(" Other crowded addresses: {}.", with_commas(crowds.addresses - 1));
  }
  if (frontier_.holds_hosts_back())
    text += " Domains of low rank wait, so that scope.max_pages goes to better ones.";
  return text;
}

// The stages are asked from last to first, since a slow one backs up those before it.
void Monitor::diagnose(const LoopReport& loops, bool writer_behind) {
  const auto conclude = [&](const char* limit, std::string explanation) {
    activity_.limited_by = limit;
    activity_.explanation = std::move(explanation);
  };
  const HostSurvey& survey = loops.survey;
  const auto most = [&](uint64_t hosts) { return hosts * 2 > survey.hosts; };
  const uint64_t failing = survey.waiting_for(Wait::recovery) + survey.waiting_for(Wait::retry);
  if (writer_behind) {
    conclude("disk", "Records come faster than they can be written.");
  } else if (loops.held_back) {
    conclude("parsing", "Pages come faster than they can be parsed.");
  } else if (const render::Report& tabs = loops.renderer;
             tabs.working_tabs > 0 &&
             (survey.hosts == survey.waiting_for(Wait::renderer) || tabs.waiting_pages > survey.hosts)) {
    conclude("rendering", fmt::format("The browser is at work in {} of {} tabs (render.tabs), and the pages "
                                      "that wait for one number {}.",
                                      tabs.working_tabs, tabs.tabs, with_commas(tabs.waiting_pages)));
  } else if (most(survey.waiting_for(Wait::resolver))) {
    conclude("dns", "The resolver does not answer; the crawl waits for it.");
  } else if (most(survey.waiting_for(Wait::network))) {
    conclude("network", "No host answers; the crawl waits for the network.");
  } else if (most(survey.waiting_for(Wait::address))) {
    conclude("dns", fmt::format("{} hosts are waiting for their addresses.",
                                with_commas(survey.waiting_for(Wait::address))));
  } else if (loops.saturated) {
    conclude("network", fmt::format("All connections are in use (fetch.connections is {}).",
                                    settings_.fetch.connections));
  } else if (most(failing)) {
    return conclude("failures", describe_failing(survey));
  } else if (most(survey.waiting_for(Wait::responses) + failing)) {
    conclude("network", "Most of the time goes to waiting for slow or failing hosts.");
  } else if (survey.hosts == 1 && !survey.longest_tails.empty()) {
    const HostActivity& host = survey.longest_tails.front();
    conclude("politeness",
             fmt::format("{} is the only host with work, and waits for {}.", host.host, host.waiting_for));
  } else {
    conclude("politeness",
             fmt::format("{} hosts have work, and wait between requests.", with_commas(survey.hosts)));
  }
  if (survey.waiting_for(Wait::recovery) > 0) activity_.explanation += " " + describe_failing(survey);
}

const Activity& Monitor::conclude(const CrawlSummary& summary, const HostSurvey& survey) {
  list_hosts(survey);
  activity_.at = wall_now();
  activity_.drop_live_figures();
  if (!activity_.history.empty()) activity_.history.push_back({activity_.at, 0, 0, store_.totals().queued});
  activity_.explanation = summary.explanation;
  activity_.incomplete = is_incomplete(summary.ending);
  activity_.notes = summary.notes;
  return activity_;
}

}  // namespace weft
