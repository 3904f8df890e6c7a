#include "web/audit_run.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "store/low_priority.hpp"

namespace weft::web {

uint64_t count_records(Shards shards) {
  uint64_t records = 0;
  for (const CrawlReader& shard : shards) records += shard.end() - 1;
  return records;
}

AuditRun::AuditRun(const std::vector<std::filesystem::path>& directories)
    : shards_(directories.begin(), directories.end()) {
  for (reports::Report& report : reports::all_reports()) state_.tasks.push_back({std::move(report)});
  state_.running = state_.tasks.front().report.name;
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

AuditRun::State AuditRun::state(Duration patience) {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, patience, [&] { return state_.running.empty(); });
  return state_;
}

AuditRun::Task AuditRun::task(std::string_view name, Duration patience) {
  std::unique_lock lock(mutex_);
  const auto found =
      std::ranges::find_if(state_.tasks, [&](const Task& any) { return any.report.name == name; });
  if (found == state_.tasks.end()) throw UsageError(fmt::format("there is no report called '{}'", name));
  wanted_ = &*found;
  ended_.wait_for(lock, patience, [&] { return found->has_ended(); });
  return *found;
}

AuditRun::Task* AuditRun::start_next() {
  const std::lock_guard lock(mutex_);
  const auto first = std::ranges::find(state_.tasks, false, &Task::has_ended);
  Task* next = first != state_.tasks.end() ? &*first : nullptr;
  if (wanted_ != nullptr && !wanted_->has_ended()) next = wanted_;
  state_.running = next != nullptr ? next->report.name : "";
  state_.elapsed = Clock::now() - started_;
  ended_.notify_all();
  return next;
}

void AuditRun::run(const std::stop_token& stop) {
  const reports::Source source(shards_, [&](std::string_view step, uint64_t done, uint64_t total) {
    if (stop.stop_requested()) throw Error("the server is stopping");
    const std::lock_guard lock(mutex_);
    std::tie(state_.step, state_.done, state_.total) = std::tie(step, done, total);
  });
  while (Task* const task = start_next()) {
    try {
      std::shared_ptr<Findings> findings;
      run_below_crawls(shards_, [&] { findings = std::make_shared<Findings>(source, task->report); });
      const std::lock_guard lock(mutex_);
      task->findings = std::move(findings);
    } catch (const std::exception& error) {
      const std::lock_guard lock(mutex_);
      task->error = error.what();
    }
  }
}

}  // namespace weft::web
