#include <unordered_set>

#include "reports/report.hpp"
#include "reports/responses.hpp"
#include "store/export/bulk_database.hpp"

namespace weft::reports {
namespace {

constexpr auto columns = std::to_array<Column>({{"url"},
                                                {"status", CellType::integer},
                                                {"outcome"},
                                                {"page"},
                                                {"tag"},
                                                {"text"},
                                                {"redirect_to"},
                                                {"error"}});

// A link is not broken if its page only passed one of our own limits, or timed out after a 2xx status. Nor
// does a proxy's failure say anything about the site.
bool is_broken(const RedirectChain& chain) {
  switch (chain.outcome.value_or(Outcome::ok)) {
    case Outcome::ok:
    case Outcome::redirect:
    case Outcome::too_large:
    case Outcome::too_complex:
    case Outcome::proxy_error: return false;
    case Outcome::timeout: return chain.status / 100 != 2;
    default: return true;
  }
}

class BrokenLinks {
 public:
  explicit BrokenLinks(const Source& source)
      : responses_(source, database_), add_(database_.create_table("broken", columns)) {}

  void check(const Record& record) {
    if (record.kind == RecordKind::skipped) return;
    const Page& page = record.page;
    const bool sitemap = record.kind == RecordKind::sitemap;
    if (!sitemap && page.parent.empty()) check(page.url, {}, "seed", {});
    std::unordered_set<std::string_view> listed;  // Links and images can be requisites too.
    for (const Link& link : page.content.links) {
      if (check(link.url, page.url, sitemap ? "sitemap" : name(link.tag), link.text)) listed.insert(link.url);
    }
    for (const Image& image : page.content.images) {
      if (check(image.url, page.url, "img", image.alt.value_or(""))) listed.insert(image.url);
    }
    for (const std::string_view url : page.content.requisites) {
      if (!listed.contains(url)) check(url, page.url, "requisite", {});
    }
  }

  void list(const RowVisitor& visit) {
    // The URL decides the other columns. GROUP BY sorts, where DISTINCT would fill an index out of order.
    database_.prepare("SELECT * FROM broken GROUP BY url, page, tag, text ORDER BY url, page, tag, text")
        .for_each_row(visit);
  }

 private:
  bool check(std::string_view url, std::string_view page, std::string_view tag, std::string_view text) {
    if (!responses_.may_lead_elsewhere(url_key(url))) return false;
    const RedirectChain chain = responses_.follow(url);
    if (!is_broken(chain)) return false;
    add_.run(url, status_cell(chain.status), chain.outcome_cell(), text_cell(page), tag, text_cell(text),
             chain.urls.size() > 1 ? text_cell(chain.urls.back()) : Cell(), text_cell(chain.error));
    return true;
  }

  BulkDatabase database_;
  Responses responses_;
  Statement add_;
};

void list_broken_links(const Source& source, const RowVisitor& visit) {
  BrokenLinks links(source);
  source.scan([&](const Record& record) { links.check(record); });
  links.list(visit);
}

Finding describe_broken_link(Cells row) {
  return {cell_text(row[0]), cell_text(row[1]) + " " + cell_text(row[7]), cell_text(row[3]),
          cell_text(row[5])};
}

}  // namespace

Report broken_links() {
  return {"broken",
          "Broken links",
          "These lead a visitor nowhere.",
          Severity::error,
          {columns.begin(), columns.end()},
          list_broken_links,
          describe_broken_link,
          true};
}

}  // namespace weft::reports
