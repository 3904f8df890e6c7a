#pragma once

#include "reports/links/not_found_pages.hpp"
#include "reports/source.hpp"

namespace weft::reports {

// What a crawl is of, for the head of a summary.
struct Subject {
  std::string first_seed;
  uint64_t pages = 0;   // The HTML pages that were read.
  uint64_t shells = 0;  // Those of which is_empty_shell() holds.
  uint64_t urls = 0;    // All that were requested.
  uint64_t queued = 0;  // Those that have yet to be.
  WallTime fetched_at;  // When the latest was.
  bool has_link_details = false;
};

// What the reports need to know of the whole crawl before they can judge one record.
class SiteSurvey {
 public:
  explicit SiteSurvey(const Source& source);

  const Subject& subject() const { return subject_; }
  const NotFoundPages& not_found_pages() const { return not_found_pages_; }
  // Whether the crawl wanted pages of the canonical URL's host, or of a domain above it.
  bool is_own(std::string_view url) const;
  bool has_title_of_home(const Page& page) const { return home_titles_.contains(hash64(page.content.title)); }

 private:
  void note(const Record& record);

  Subject subject_;
  CompactHashSet own_hosts_;
  CompactHashSet home_titles_;
  NotFoundPages not_found_pages_;
};

// Whether the page was read as HTML for its own sake, and is no error page, requisite or link check.
bool is_document(const Page& page);

// Whether the page names another as canonical. A test site or a folder names the same path on the real site,
// which does not count.
bool defers_to_canonical(const Page& page);

// Whether the page has a meta refresh that leads elsewhere.
bool forwards_visitor(const Page& page);

// Whether the page has scripts and next to nothing else, so that they most likely build it.
bool is_empty_shell(const Page& page);

// Whether a search engine would list the document under its own URL.
inline bool is_indexable(const Page& page) {
  return !page.content.noindex && !defers_to_canonical(page) && !forwards_visitor(page);
}

}  // namespace weft::reports
