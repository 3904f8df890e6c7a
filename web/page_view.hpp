#pragma once

#include <boost/json/object.hpp>

#include "content/site_templates.hpp"
#include "search/index.hpp"
#include "web/http_server.hpp"
#include "web/pages/list.hpp"

namespace weft::web {

// The answers for the Details view. Safe from any thread.
class PageView {
 public:
  // Borrows `pages`.
  PageView(const std::vector<std::filesystem::path>& directories, PageList& pages)
      : index_(directories), pages_(pages) {}

  // /api/page
  HttpResponse record(const Parameters& parameters);
  // /api/links
  HttpResponse links(const Parameters& parameters);

 private:
  bool find(std::string_view url, const RecordVisitor& visit);
  const SiteTemplates& templates_for(std::string_view url);
  boost::json::object links_in(std::string_view url, Window window);

  std::mutex mutex_;
  search::Index index_;  // It is not the one that searches, since listing links can take a while.
  PageList& pages_;
  // The templates of the site that was last looked at, and how many of its pages they were learned from.
  std::optional<SiteTemplates> templates_;
  std::pair<std::string, size_t> templates_source_;
};

}  // namespace weft::web
