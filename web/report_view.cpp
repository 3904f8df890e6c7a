#include "web/report_view.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "reports/summary/wording.hpp"
#include "store/json_values.hpp"
#include "web/responses.hpp"

namespace weft::web {
namespace {

namespace json = boost::json;
using namespace std::chrono_literals;

// An entry comes with this many of its pages, and a report in the summary with this many entries.
constexpr uint64_t examples = 3;

json::array to_array(const std::vector<reports::Entry::Place>& places) {
  json::array array;
  for (const auto& place : places)
    array.push_back(json::object{{"page", place.page}, {"note", text_or_null(place.note)}});
  return array;
}

json::array list_entries(AuditRun::Findings& findings, reports::Range range) {
  const std::lock_guard lock(findings.mutex);
  json::array array;
  for (const reports::Entry& entry : findings.audit.entries(findings.section(), range, examples)) {
    array.push_back(json::object{{"target", text_or_null(entry.target)},
                                 {"problem", text_or_null(entry.problem)},
                                 {"pages", entry.pages},
                                 {"places", to_array(entry.places)}});
  }
  return array;
}

json::object describe_task(const AuditRun::Task& task, reports::Range range) {
  const reports::Section* const section = task.findings ? &task.findings->section() : nullptr;
  const bool has_run = section != nullptr && section->not_run.empty();
  return {{"name", task.report.name},
          {"title", task.report.title},
          {"explanation", task.report.explanation},
          {"severity", name(task.report.severity)},
          {"total", has_run ? json::value(section->entries) : json::value()},
          {"count", has_run ? json::value(section->count()) : json::value()},
          {"unit", task.report.unit == reports::Unit::page ? "page" : "URL"},
          {"kinds", has_run ? json::object(section->kinds.begin(), section->kinds.end()) : json::object()},
          {"rows", has_run ? json::value(section->rows) : json::value()},
          {"not_run", text_or_null(to_valid_utf8(section != nullptr ? section->not_run : task.error))},
          {"entries", has_run ? list_entries(*task.findings, range) : json::array()}};
}

// They are about the crawl, so every report's audit gives the same.
json::array caveats_of(const std::vector<AuditRun::Task>& tasks) {
  const auto done = std::ranges::find_if(tasks, [](const auto& task) { return task.findings != nullptr; });
  json::array sentences;
  if (done == tasks.end()) return sentences;
  for (const std::string& sentence : reports::caveats(done->findings->audit))
    sentences.emplace_back(sentence);
  return sentences;
}

// Throws why there are none, if the report has ended without any.
std::shared_ptr<AuditRun::Findings> findings_of(const AuditRun::Task& task) {
  if (!task.error.empty()) throw Error(task.error);
  if (task.findings && !task.findings->section().not_run.empty())
    throw UsageError(task.findings->section().not_run);
  return task.findings;
}

}  // namespace

std::shared_ptr<AuditRun> ReportView::latest_run() {
  const std::lock_guard lock(mutex_);
  if (!run_) run_ = std::make_shared<AuditRun>(directories_);
  return run_;
}

uint64_t ReportView::records_after(const AuditRun& run) {
  const std::lock_guard lock(mutex_);
  for (CrawlReader& shard : shards_) shard.refresh();
  return std::max(count_records(shards_), run.records()) - run.records();
}

// A run that is under way is left to end. One that has met an error may do better now.
void ReportView::forget_if_outdated() {
  const std::shared_ptr<AuditRun> run = latest_run();
  const AuditRun::State state = run->state(0s);
  const bool failed = std::ranges::any_of(state.tasks, [](const auto& task) { return !task.error.empty(); });
  if (!state.running.empty() || (!failed && records_after(*run) == 0)) return;
  const std::lock_guard lock(mutex_);
  if (run_ == run) run_.reset();
}

HttpResponse ReportView::summary(const Parameters& parameters) {
  if (parameters.number("update", 0, 1) == 1) forget_if_outdated();
  const std::shared_ptr<AuditRun> run = latest_run();
  const AuditRun::State state = run->state(300ms);
  json::array reports;
  for (const AuditRun::Task& task : state.tasks) reports.push_back(describe_task(task, {0, examples}));
  const json::object progress{
      {"report", state.running}, {"step", state.step}, {"done", state.done}, {"total", state.total}};
  return json_response(json::object{
      {"running", state.running.empty() ? json::value() : progress},
      {"elapsed_ms", std::chrono::duration_cast<std::chrono::milliseconds>(state.elapsed).count()},
      {"pending_records", records_after(*run)},
      {"caveats", caveats_of(state.tasks)},
      {"reports", std::move(reports)}});
}

HttpResponse ReportView::findings(const Parameters& parameters) {
  const Window window = parameters.window();
  const std::shared_ptr<AuditRun> run = latest_run();
  const AuditRun::Task task = run->task(parameters.text("name"), 300ms);
  json::object answer = describe_task(task, {window.offset, window.limit});
  answer["pending_records"] = records_after(*run);
  return json_response(answer, task.has_ended() ? 200 : 202);
}

HttpResponse ReportView::places(const Parameters& parameters) {
  const Window window = parameters.window();
  const size_t entry = parameters.number("entry", 0);
  const auto findings = findings_of(latest_run()->task(parameters.text("name"), 300ms));
  if (!findings) return failure(503, "the report is still being made");
  const std::lock_guard lock(findings->mutex);
  return json_response(
      to_array(findings->audit.places(findings->section(), entry, {window.offset, window.limit})));
}

HttpResponse ReportView::csv(const Parameters& parameters) {
  constexpr uint64_t rows_per_part = 1000;
  const std::shared_ptr<AuditRun> run = latest_run();
  const AuditRun::Task task = run->task(parameters.text("name"), 1s);
  const std::string_view name = task.report.name;
  auto more_rows = [run, name, findings = findings_of(task),
                    sent = uint64_t{0}](const RowVisitor& visit) mutable {
    if (!findings) findings = findings_of(run->task(name, 100ms));
    if (!findings) return true;
    const std::lock_guard lock(findings->mutex);
    findings->audit.rows(findings->section(), {sent, rows_per_part}, visit);
    sent += rows_per_part;
    return sent < findings->section().rows;
  };
  return csv_download(name, task.report.columns, std::move(more_rows));
}

}  // namespace weft::web
