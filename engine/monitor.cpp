#include "engine/monitor.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace weft {
namespace {

constexpr size_t samples_kept = 300;
// Rates are averaged, because a polite crawl of one site gives a page in some seconds and none in others.
constexpr size_t samples_averaged = 5;

}  // namespace

const Activity& Monitor::update(Instant now, const Totals& totals, const LoopReport& loops,
                                bool writer_behind) {
  const double seconds = to_seconds(now - std::exchange(last_at_, now));
  std::vector<RateSample>& history = activity_.history;
  activity_.at = wall_now();
  history.push_back({activity_.at, static_cast<double>(pages_ - std::exchange(last_pages_, pages_)) / seconds,
                     static_cast<double>(bytes_ - std::exchange(last_bytes_, bytes_)) / seconds,
                     totals.queued});
  if (history.size() > samples_kept) history.erase(history.begin());

  const auto recent = std::span(history).last(std::min(history.size(), samples_averaged));
  activity_.pages_per_second = activity_.bytes_per_second = 0;
  for (const RateSample& sample : recent) {
    activity_.pages_per_second += sample.pages_per_second / static_cast<double>(recent.size());
    activity_.bytes_per_second += sample.bytes_per_second / static_cast<double>(recent.size());
  }
  activity_.in_flight = loops.in_flight;
  activity_.active_hosts = loops.survey.hosts;
  activity_.longest_tails = loops.survey.longest_tails;
  activity_.busiest_hosts = loops.survey.busiest;
  activity_.slowest_hosts = loops.survey.slowest;
  diagnose(loops, writer_behind);
  return activity_;
}

// The stages are asked from last to first, since a slow one backs up those before it.
void Monitor::diagnose(const LoopReport& loops, bool writer_behind) {
  const auto conclude = [&](const char* limit, std::string explanation) {
    activity_.limited_by = limit;
    activity_.explanation = std::move(explanation);
  };
  const HostSurvey& survey = loops.survey;
  const auto most = [&](uint64_t hosts) { return hosts * 2 > survey.hosts; };
  if (writer_behind) {
    conclude("disk", "Records come faster than they can be written.");
  } else if (loops.held_back) {
    conclude("parsing", "Pages come faster than they can be parsed.");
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
  } else if (most(survey.waiting_for(Wait::responses) + survey.waiting_for(Wait::retry))) {
    conclude("network", "Most of the time goes to waiting for slow or failing hosts.");
  } else if (survey.hosts == 1 && !survey.longest_tails.empty()) {
    const HostActivity& host = survey.longest_tails.front();
    conclude("politeness",
             fmt::format("{} is the only host with work, and waits for {}.", host.host, host.waiting_for));
  } else {
    conclude("politeness",
             fmt::format("{} hosts have work, and wait between requests.", with_commas(survey.hosts)));
  }
}

const Activity& Monitor::conclude(std::string explanation) {
  activity_.at = wall_now();
  activity_.limited_by.clear();
  activity_.explanation = std::move(explanation);
  activity_.longest_tails.clear();
  return activity_;
}

}  // namespace weft
