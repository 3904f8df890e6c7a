#include <utility>

#include "core/error.hpp"
#include "core/link_kinds.hpp"
#include "core/url.hpp"
#include "reports/report.hpp"
#include "reports/responses.hpp"
#include "store/export/bulk_database.hpp"

namespace weft::reports {
namespace {

// Starts with every URL that a sitemap lists, and removes those that a page links to.
class Orphans {
 public:
  explicit Orphans(Shards shards) : responses_(shards, database_), remove_(make_table()) {
    Statement add = database_.prepare("INSERT OR IGNORE INTO listed VALUES (?, ?, ?)");
    bool any = false;
    Selection().scan(shards, [&](const Record& record) {
      if (record.kind != RecordKind::sitemap) return;
      for (const Link& link : record.page.content.links) {
        any = true;
        if (UrlView(link.url).target() == "/") continue;  // Visitors start at a home page.
        const int64_t key = url_key(link.url);
        add.run(key, link.url, record.page.url);
        listed_.add(key);
      }
    });
    if (!any)
      throw UsageError(
          "the crawl read no sitemap that lists pages; name one in robots.txt or give it as a seed");
  }

  void remove_linked_from(const Page& page) {
    const int64_t own_key = url_key(page.url);
    for (const Link& link : page.content.links) {
      if (!is_navigation(link)) continue;
      const int64_t key = url_key(link.url);
      if (key == own_key) continue;
      remove_linked(key);
      if (!responses_.may_lead_elsewhere(key)) continue;
      for (const std::string& hop : responses_.follow(link.url).urls) {
        if (url_key(hop) != own_key) remove_linked(url_key(hop));
      }
    }
  }

  void list(const RowVisitor& visit) {
    database_.prepare("SELECT url, sitemap FROM listed ORDER BY url").for_each_row(visit);
  }

 private:
  Statement make_table() {
    database_.execute("CREATE TABLE listed (key INTEGER PRIMARY KEY, url, sitemap)");
    return database_.prepare("DELETE FROM listed WHERE key = ?");
  }

  void remove_linked(int64_t key) {
    int64_t& recent = recently_removed_[static_cast<uint64_t>(key) % recently_removed_.size()];
    if (listed_.may_hold(key) && std::exchange(recent, key) != key) remove_.run(key);
  }

  BulkDatabase database_;
  Responses responses_;
  Statement remove_;
  KeyFilter listed_;
  // A cache that saves a DELETE for each repeat of a link, as in a site's menu.
  std::vector<int64_t> recently_removed_ = std::vector<int64_t>(1 << 20);
};

void list_orphans(Shards shards, const RowVisitor& visit) {
  Orphans orphans(shards);
  Selection().scan(shards, [&](const Record& record) {
    if (record.kind == RecordKind::page) orphans.remove_linked_from(record.page);
  });
  orphans.list(visit);
}

}  // namespace

Report orphans() { return {"orphans", {{"url"}, {"sitemap"}}, list_orphans}; }

}  // namespace weft::reports
