#include "store/status.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <boost/describe.hpp>
#include <boost/json.hpp>
#include <boost/mp11/algorithm.hpp>

#include "store/directory.hpp"
#include "store/json_values.hpp"

namespace weft {

namespace json = boost::json;

BOOST_DESCRIBE_STRUCT(HostActivity, (), (host, queued, fetched, mean_ms, tail_seconds, waiting_for))
BOOST_DESCRIBE_STRUCT(ShardActivity, (), (shard, state, pages, queued, outbox, pages_per_second))

namespace {

// A run publishes its activity once a second.
constexpr Duration longest_usual_silence = std::chrono::seconds(5);

template <size_t N>
json::object named_counts(const std::array<uint64_t, N>& counts,
                          const std::array<std::string_view, N>& names) {
  json::object named;
  for (size_t i = 0; i < N; ++i) {
    if (counts[i] != 0 && !names[i].empty()) named[names[i]] = counts[i];
  }
  return named;
}

// A host's queue is measured only while a run is at work.
json::value host_rows(const std::vector<HostActivity>& hosts, bool is_live) {
  json::value rows = json::value_from(hosts);
  if (is_live) return rows;
  for (json::value& row : rows.as_array()) {
    for (const char* key : {"queued", "tail_seconds", "waiting_for"}) row.as_object()[key] = nullptr;
  }
  return rows;
}

json::object to_object(const Activity& activity) {
  json::array history;
  for (const RateSample& sample : activity.history) {
    history.push_back(json::object{{"at_ms", sample.at.time_since_epoch().count()},
                                   {"pages_per_second", sample.pages_per_second},
                                   {"bytes_per_second", sample.bytes_per_second},
                                   {"queued", sample.queued}});
  }
  return {{"at_ms", activity.at.time_since_epoch().count()},
          {"pages_per_second", activity.pages_per_second},
          {"bytes_per_second", activity.bytes_per_second},
          {"in_flight", activity.in_flight},
          {"active_hosts", activity.active_hosts},
          {"seeds_waiting", activity.seeds_waiting},
          {"limited_by", text_or_null(activity.limited_by)},
          {"explanation", text_or_null(activity.explanation)},
          {"incomplete", activity.incomplete},
          {"notes", json::value_from(activity.notes)},
          {"longest_tails", json::value_from(activity.longest_tails)},
          {"busiest_hosts", host_rows(activity.busiest_hosts, activity.is_live())},
          {"slowest_hosts", host_rows(activity.slowest_hosts, activity.is_live())},
          {"shards", json::value_from(activity.shards)},
          {"history", std::move(history)}};
}

// A key that is absent or null leaves its field at the default, so the file can gain keys.
template <typename T>
void take(const json::value& object, std::string_view key, T& field) {
  const json::value* stored = object.as_object().if_contains(key);
  if (stored != nullptr && !stored->is_null()) field = json::value_to<T>(*stored);
}

// The same for a list of structs that BOOST_DESCRIBE_STRUCT describes.
template <typename T>
requires boost::describe::has_describe_members<T>::value void take(const json::value& object,
                                                                   std::string_view key,
                                                                   std::vector<T>& items) {
  const json::value* list = object.as_object().if_contains(key);
  if (list == nullptr) return;
  for (const json::value& stored : list->as_array()) {
    T& item = items.emplace_back();
    boost::mp11::mp_for_each<boost::describe::describe_members<T, boost::describe::mod_public>>(
        [&](auto member) { take(stored, member.name, item.*member.pointer); });
  }
}

WallTime time_of(const json::value& object) {
  return WallTime(std::chrono::milliseconds(object.at("at_ms").to_number<int64_t>()));
}

Activity to_activity(const json::value& object) {
  Activity activity{.at = time_of(object)};
  take(object, "pages_per_second", activity.pages_per_second);
  take(object, "bytes_per_second", activity.bytes_per_second);
  take(object, "in_flight", activity.in_flight);
  take(object, "active_hosts", activity.active_hosts);
  take(object, "seeds_waiting", activity.seeds_waiting);
  take(object, "limited_by", activity.limited_by);
  take(object, "explanation", activity.explanation);
  take(object, "incomplete", activity.incomplete);
  take(object, "notes", activity.notes);
  take(object, "longest_tails", activity.longest_tails);
  take(object, "busiest_hosts", activity.busiest_hosts);
  take(object, "slowest_hosts", activity.slowest_hosts);
  take(object, "shards", activity.shards);
  for (const json::value& stored : object.at("history").as_array()) {
    RateSample& sample = activity.history.emplace_back(RateSample{.at = time_of(stored)});
    take(stored, "pages_per_second", sample.pages_per_second);
    take(stored, "bytes_per_second", sample.bytes_per_second);
    take(stored, "queued", sample.queued);
  }
  return activity;
}

}  // namespace

void Activity::drop_live_figures() {
  pages_per_second = bytes_per_second = 0;
  in_flight = active_hosts = 0;
  limited_by.clear();
  longest_tails.clear();
  for (ShardActivity& shard : shards) {
    shard.pages_per_second = 0;
    if (shard.state == "running" || shard.state == "idle" || shard.state == "silent") shard.state = "unknown";
  }
}

CrawlStatus running_status(const Totals& totals, Activity published, WallTime run_began, WallTime now) {
  CrawlStatus status{"running", totals, std::move(published)};
  Activity& activity = status.activity;
  const bool is_of_earlier_run = activity.at < run_began;
  // The lock outlasts a run for a moment, and `reparse` and `rebuild` hold it without any run.
  const bool run_is_over = !is_of_earlier_run && !activity.is_live();
  const auto silence = now - std::max(activity.at, run_began);
  const bool is_silent = !run_is_over && silence > longest_usual_silence;
  if (is_of_earlier_run || run_is_over || is_silent) activity.drop_live_figures();
  if (is_of_earlier_run) {
    activity.explanation.clear();
    activity.incomplete = false;
    activity.notes.clear();
  }
  if (is_silent) {
    status.silence = silence;
    activity.explanation =
        fmt::format("The crawl has reported nothing for {}. It may be suspended, or waiting for its disk.",
                    describe(std::chrono::floor<std::chrono::seconds>(silence)));
  }
  return status;
}

std::string to_json(const CrawlStatus& status) {
  const Totals& totals = status.totals;
  json::object object{{"state", status.state},
                      {"silent_ms", status.silence.count()},
                      {"pages", totals.pages},
                      {"queued", totals.queued},
                      {"skipped", totals.skipped},
                      {"hosts", totals.hosts},
                      {"sitemaps", totals.sitemaps},
                      {"faulty_sitemaps", totals.faulty_sitemaps},
                      {"bytes", totals.bytes},
                      {"running_ms", totals.running_ms},
                      {"pass", totals.pass},
                      {"outcomes", named_counts(totals.outcomes, outcome_names)},
                      {"skip_reasons", named_counts(totals.skip_reasons, skip_reason_names)},
                      {"changes", named_counts(totals.changes, change_names)}};
  for (const auto& field : to_object(status.activity)) object[field.key()] = field.value();
  return json::serialize(object);
}

void publish_activity(const std::filesystem::path& directory, const Activity& activity) {
  // Unlike replace_file(), this does not sync: the file is only a hint, and is rewritten every second.
  const std::filesystem::path file = CrawlDirectory(directory).activity();
  const File draft(std::filesystem::path(file) += ".new", O_WRONLY | O_CREAT | O_TRUNC);
  draft.write_at(0, json::serialize(to_object(activity)));
  if (::rename(draft.path().c_str(), file.c_str()) != 0) throw_file_error("replace", file, errno);
}

Activity read_activity(const std::filesystem::path& directory) {
  try {
    return to_activity(json::parse(File(CrawlDirectory(directory).activity(), O_RDONLY).read_all()));
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace weft
