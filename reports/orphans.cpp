#include <utility>

#include "core/error.hpp"
#include "core/link_kinds.hpp"
#include "core/url.hpp"
#include "reports/external_sorter.hpp"
#include "reports/report.hpp"
#include "reports/responses.hpp"
#include "reports/site_survey.hpp"
#include "store/export/bulk_database.hpp"

namespace weft::reports {
namespace {

// Sorts the URLs that sitemaps list and those that pages link to, and keeps what is only among the first.
class Orphans {
 public:
  explicit Orphans(const Source& source) : responses_(source.responses()) {
    const SiteSurvey& survey = source.survey();
    database_.execute("CREATE TABLE listed (key, url, sitemap)");
    Statement add = database_.prepare("INSERT INTO listed VALUES (?, ?, ?)");
    bool any = false;
    source.scan([&](const Record& record) {
      if (record.kind != RecordKind::sitemap) return;
      for (const Link& link : record.page.content.links) {
        any = true;
        // Visitors start at a home page, and the links to another site's pages are not known.
        if (UrlView(link.url).target() == "/" || names_not_found_page(link.url) || !survey.is_own(link.url))
          continue;
        const int64_t key = url_key(link.url);
        add.run(key, link.url, record.page.url);
        listed_.add(key);
      }
    });
    if (!any)
      throw UsageError(
          "the crawl read no sitemap that lists pages; name one in robots.txt or give it as a seed");
  }

  void note_links_of(const Page& page) {
    const int64_t own_key = url_key(page.url);
    for (const Link& link : page.content.links) {
      if (!is_navigation(link)) continue;
      const int64_t key = url_key(link.url);
      if (key == own_key) continue;
      note_linked(key);
      if (!responses_.may_lead_elsewhere(key)) continue;
      for (const std::string& hop : responses_.follow(link.url).urls) {
        if (url_key(hop) != own_key) note_linked(url_key(hop));
      }
    }
  }

  void list(const RowVisitor& visit) {
    database_.execute("CREATE TABLE orphans (url, sitemap)");
    Statement add = database_.prepare("INSERT INTO orphans VALUES (?, ?)");
    Statement listed = database_.prepare("SELECT key, url, sitemap FROM listed ORDER BY key, rowid");
    std::optional<int64_t> linked = linked_.next();
    std::optional<int64_t> previous;
    while (listed.next()) {
      const int64_t key = listed.integer(0);
      while (linked && *linked < key) linked = linked_.next();
      if (linked != key && previous != key) add.run(listed.bytes(1), listed.bytes(2));
      previous = key;
    }
    database_.prepare("SELECT url, sitemap FROM orphans ORDER BY url").for_each_row(visit);
  }

 private:
  void note_linked(int64_t key) {
    int64_t& recent = recently_noted_[static_cast<uint64_t>(key) % recently_noted_.size()];
    if (listed_.may_hold(key) && std::exchange(recent, key) != key) linked_.add(key);
  }

  BulkDatabase database_;
  Responses& responses_;
  ExternalSorter<int64_t> linked_;
  KeyFilter listed_;
  // A cache that saves sorting each repeat of a link, as in a site's menu.
  std::vector<int64_t> recently_noted_ = std::vector<int64_t>(1 << 20);
};

void list_orphans(const Source& source, const RowVisitor& visit) {
  Orphans orphans(source);
  source.scan([&](const Record& record) {
    if (record.kind == RecordKind::page) orphans.note_links_of(record.page);
  });
  orphans.list(visit);
}

Finding describe_orphan(Cells row) {
  return {.problem = "linked from no other page", .page = cell_text(row[0])};
}

}  // namespace

Report orphans() {
  return {.name = "orphans",
          .title = "Orphan pages",
          .explanation = "These are in a sitemap or in the folder, but no link leads a visitor to them.",
          .columns = {{"url"}, {"sitemap"}},
          .find = list_orphans,
          .describe = describe_orphan};
}

}  // namespace weft::reports
