#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/totals_text.hpp"
#include "core/text.hpp"
#include "store/crawl_reader.hpp"

namespace weft::cli {
namespace {

constexpr size_t tails_shown = 5;

Duration from_seconds(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(std::min(seconds, 1e9)));
}

std::string rates_text(const CrawlStatus& status) {
  const Duration running = std::chrono::milliseconds(status.totals.running_ms);
  const double average = static_cast<double>(status.totals.pages) / std::max(to_seconds(running), 0.001);
  // The running time is lost with state.mdb.
  const bool is_known = status.totals.running_ms > 0 || status.totals.pages == 0;
  std::string text = labelled(
      "Time", is_known ? fmt::format("{}, at {:.1f} pages/s", describe(running), average) : "not known");
  const Activity& activity = status.activity;
  if (status.silence.count() > 0) return text + labelled("Now", activity.explanation);
  if (!activity.is_live()) return text;
  text += labelled(
      "Now", fmt::format("{:.1f} pages/s, {:.1f} MB/s, {} requests in flight", activity.pages_per_second,
                         activity.bytes_per_second / 1e6, with_commas(activity.in_flight)));
  return text + labelled("Limited by", printable(activity.limited_by + ". " + activity.explanation));
}

void print_tails(const std::vector<HostActivity>& tails) {
  if (!tails.empty()) fmt::print("Longest tails:\n");
  for (size_t i = 0; i < std::min(tails.size(), tails_shown); ++i) {
    fmt::print("  {:<32} {:>9} queued, about {}; waits for {}\n", printable(tails[i].host),
               with_commas(tails[i].queued), describe(from_seconds(tails[i].tail_seconds)),
               printable(tails[i].waiting_for));
  }
}

void print_shards(const std::vector<ShardActivity>& shards) {
  if (shards.empty()) return;
  const auto print_row = [](std::string_view name, const ShardActivity& row) {
    fmt::print("  {:<10} {:<12} {:>13} pages {:>13} queued {:>7} batches to send {:>9.1f} pages/s\n", name,
               printable(row.state), with_commas(row.pages), with_commas(row.queued), with_commas(row.outbox),
               row.pages_per_second);
  };
  fmt::print("Cluster, as this shard last heard:\n");
  ShardActivity all;
  for (const ShardActivity& shard : shards) {
    print_row(fmt::format("shard {}", shard.shard), shard);
    all.pages += shard.pages;
    all.queued += shard.queued;
    all.outbox += shard.outbox;
    all.pages_per_second += shard.pages_per_second;
  }
  print_row("all", all);
}

int status(const Arguments& arguments) {
  const std::string directory = arguments.text("DIR");
  const CrawlStatus found = CrawlReader(directory).status();
  if (arguments.has("--json")) {
    fmt::print("{}\n", to_json(found));
    return 0;
  }
  const bool incomplete = found.state != "running" && found.activity.incomplete;
  const char* const remark = incomplete                  ? ", incomplete"
                             : found.silence.count() > 0 ? ", not responding"
                                                         : "";
  fmt::print("{}: {}{}\n{}{}", printable(directory), found.state, remark, totals_text(found.totals),
             rates_text(found));
  if (const uint64_t seeds = found.activity.seeds_waiting; seeds > 0)
    fmt::print("{}", labelled("Seeds", with_commas(seeds) + " are yet to be queued"));
  if (found.state != "running" && !found.activity.explanation.empty()) {
    fmt::print("{}{}", labelled("Last run", printable(found.activity.explanation)),
               notes_text(found.activity.notes));
  }
  if (found.state == "damaged")
    fmt::print("These counts come from the records. The queue and the hosts are not known.\n");
  print_tails(found.activity.longest_tails);
  print_shards(found.activity.shards);
  if (found.state == "stopped") fmt::print("To go on: weft resume {}\n", printable(shell_quoted(directory)));
  if (found.state == "finished" && incomplete)
    fmt::print("To fetch what is missing: weft resume {} --retry-failed\n",
               printable(shell_quoted(directory)));
  return 0;
}

}  // namespace

Command status_command() {
  return {"status",
          "Show a crawl's counts and rates, and what it is waiting for",
          {{.name = "DIR", .help = "The crawl", .required = true},
           {.name = "--json", .help = "Print one JSON object"}},
          status};
}

}  // namespace weft::cli
