#pragma once

#include "web/audit_run.hpp"
#include "web/http_server.hpp"
#include "web/parameters.hpp"

namespace weft::web {

// The answers for the Reports view. The audit starts when it is first asked for, and its findings stay as
// they are until a request asks for an update. Safe from any thread.
class ReportView {
 public:
  explicit ReportView(std::vector<std::filesystem::path> directories)
      : directories_(std::move(directories)), shards_(directories_.begin(), directories_.end()) {}

  // /api/reports
  HttpResponse summary(const Parameters& parameters);
  // /api/report
  HttpResponse findings(const Parameters& parameters);
  // /api/report/places
  HttpResponse places(const Parameters& parameters);
  // /api/report.csv
  HttpResponse csv(const Parameters& parameters);

 private:
  std::shared_ptr<AuditRun> latest_run();
  uint64_t records_after(const AuditRun& run);
  void forget_if_outdated();

  const std::vector<std::filesystem::path> directories_;
  std::mutex mutex_;
  std::vector<CrawlReader> shards_;
  std::shared_ptr<AuditRun> run_;
};

}  // namespace weft::web
