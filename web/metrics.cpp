#include "web/metrics.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace weft::web {
namespace {

// A host name may hold a quote, and is read from a file that anyone may have changed.
std::string escaped_label(std::string_view value) {
  std::string escaped;
  for (const char c : printable(value)) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

class Exposition {
 public:
  // By convention, only a counter's name ends in "_total".
  void family(std::string_view name, std::string_view help) {
    name_ = name;
    text_ += fmt::format("# HELP weft_{0} {1}\n# TYPE weft_{0} {2}\n", name, help,
                         name.ends_with("_total") ? "counter" : "gauge");
  }

  void sample(std::string_view label, std::string_view label_value, double value) {
    text_ += fmt::format("weft_{}{{{}=\"{}\"}} {}\n", name_, label, escaped_label(label_value), value);
  }

  void single(std::string_view name, std::string_view help, double value) {
    family(name, help);
    text_ += fmt::format("weft_{} {}\n", name, value);
  }

  const std::string& text() const { return text_; }

 private:
  std::string_view name_;
  std::string text_;
};

// A recrawl moves URLs from one outcome to another, so these counts are gauges.
void add_totals(Exposition& out, const Totals& totals) {
  out.family("pages", "URLs tried, by their latest outcome.");
  for (size_t i = 0; i < outcome_names.size(); ++i)
    out.sample("outcome", outcome_names[i], totals.outcomes[i]);
  out.family("skipped_urls", "URLs not fetched, by reason.");
  for (size_t i = 0; i < skip_reason_names.size(); ++i)
    out.sample("reason", skip_reason_names[i], totals.skip_reasons[i]);
  out.single("queued_urls", "URLs in the frontier.", totals.queued);
  out.single("hosts", "Hosts met.", totals.hosts);
  out.single("body_bytes_total", "Decoded body bytes fetched.", totals.bytes);
  out.single("running_seconds_total", "Time spent crawling.", totals.running_ms / 1000.0);
}

void add_activity(Exposition& out, const Activity& activity) {
  out.single("pages_per_second", "The current rate of pages.", activity.pages_per_second);
  out.single("bytes_per_second", "The current rate of body bytes.", activity.bytes_per_second);
  out.single("requests_in_flight", "Requests under way.", activity.in_flight);
  out.single("active_hosts", "Hosts being crawled.", activity.active_hosts);
  out.family("limited_by", "1 for what limits the crawl.");
  for (const std::string_view limit : limit_names) out.sample("limit", limit, activity.limited_by == limit);
  out.single("incomplete", "1 if the last run ended without most of what was asked for.",
             activity.incomplete);
}

void add_hosts(Exposition& out, const Activity& activity) {
  const auto add = [&](std::string_view name, std::string_view help, const auto& hosts, auto member) {
    if (!hosts.empty()) out.family(name, help);
    for (const HostActivity& host : hosts) out.sample("host", host.host, host.*member);
  };
  add("host_pages", "URLs tried at each of the busiest hosts.", activity.busiest_hosts,
      &HostActivity::fetched);
  add("host_queued_urls", "URLs in each of the longest queues.", activity.longest_tails,
      &HostActivity::queued);
  add("host_seconds_left", "The time that each of the longest queues will take.", activity.longest_tails,
      &HostActivity::tail_seconds);
}

void add_shards(Exposition& out, const std::vector<ShardActivity>& shards) {
  const auto add = [&](std::string_view name, std::string_view help, auto member) {
    out.family(name, help);
    for (const ShardActivity& shard : shards) out.sample("shard", std::to_string(shard.shard), shard.*member);
  };
  add("shard_pages", "URLs tried by a shard.", &ShardActivity::pages);
  add("shard_queued_urls", "URLs in a shard's frontier.", &ShardActivity::queued);
  add("shard_outbox_batches", "Batches of links that a shard has yet to hand over.", &ShardActivity::outbox);
  add("shard_pages_per_second", "A shard's current rate of pages.", &ShardActivity::pages_per_second);
}

}  // namespace

std::string to_metrics(const CrawlStatus& status, const search::Coverage& index) {
  Exposition out;
  out.family("state", "1 for the crawl's state.");
  for (const std::string_view state : state_names) out.sample("state", state, status.state == state);
  out.single("silent_seconds", "For how long a running crawl has reported nothing, if that is overdue.",
             to_seconds(status.silence));
  add_totals(out, status.totals);
  add_activity(out, status.activity);
  add_hosts(out, status.activity);
  if (!status.activity.shards.empty()) add_shards(out, status.activity.shards);
  out.single("index_pages", "Pages in the search index.", index.pages);
  out.single("index_pending_records", "Records that the search index has yet to take in.",
             index.pending_records);
  return out.text();
}

}  // namespace weft::web
