#pragma once

#include "web/domain_map.hpp"
#include "web/http_server.hpp"
#include "web/indexer.hpp"
#include "web/page_view.hpp"
#include "web/report_view.hpp"

namespace weft::web {

struct SiteOptions {
  std::vector<std::filesystem::path> directories;  // The dashboard shows the first.
  WalkGroup group = WalkGroup::host;
  // Canonical names to accept in Host, besides localhost and IP addresses.
  std::vector<std::string> host_names;
};

// What `weft serve` answers: see docs/web.md. Safe from any thread.
class Site {
 public:
  explicit Site(SiteOptions options);

  HttpResponse respond(const HttpRequest& request);

 private:
  bool answers_to(const std::string& host_header) const;
  HttpResponse route(const HttpRequest& request);
  HttpResponse search(const Parameters& parameters);
  HttpResponse domains(const Parameters& parameters);
  HttpResponse status();
  search::Coverage coverage();
  CrawlStatus crawl_status();

  const SiteOptions options_;
  std::mutex index_mutex_;
  search::Index index_;
  std::mutex crawl_mutex_;
  CrawlReader crawl_;
  DomainMap map_;
  PageList pages_;
  PageView details_;
  ReportView reports_;
  Indexer indexer_;
};

}  // namespace weft::web
