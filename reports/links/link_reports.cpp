// The reports of broken links and of unchecked ones. Both judge every reference, and each keeps one verdict.

#include <fmt/core.h>

#include "core/route.hpp"
#include "core/special_urls.hpp"
#include "reports/links/references.hpp"
#include "reports/links/verdict.hpp"
#include "reports/report.hpp"

namespace weft::reports {
namespace {

constexpr auto broken_columns = std::to_array<Column>({{"url"},
                                                       {"status", CellType::integer},
                                                       {"outcome"},
                                                       {"page"},
                                                       {"tag"},
                                                       {"text"},
                                                       {"redirect_to"},
                                                       {"error"}});
// The cells are in the same places as those of a broken link.
constexpr auto unchecked_columns = std::to_array<Column>({{"url"},
                                                          {"status", CellType::integer},
                                                          {"reason"},
                                                          {"page"},
                                                          {"tag"},
                                                          {"text"},
                                                          {"redirect_to"},
                                                          {"detail"}});

class LinkLister {
 public:
  LinkLister(const Source& source, LinkState wanted)
      : wanted_(wanted),
        survey_(source.survey()),
        responses_(source.responses()),
        add_(database_.create_table("links", broken_columns)) {}

  void check(const Record& record) {
    if (record.kind == RecordKind::skipped) {
      const Skipped& skipped = record.skipped;
      if (skipped.parent.empty() && skipped.reason != SkipReason::https_unavailable)
        check({.url = skipped.url, .tag = "seed"}, {});
      return;
    }
    const Page& page = record.page;
    const bool is_sitemap = record.kind == RecordKind::sitemap;
    if (!is_sitemap && page.parent.empty()) check({.url = page.url, .tag = "seed"}, {});
    if (!is_real(page)) return;
    // Another site's frame or style sheet needs its requisites, but its links are that site's concern.
    const bool is_own = page.purpose != Purpose::requisite || survey_.is_own(page.url);
    for_each_reference(record, [&](Reference reference) {
      if (!is_own && reference.tag != "requisite" && reference.tag != "img") return;
      if (is_sitemap) reference.needs_check = survey_.is_own(reference.url);
      // On a route's page, a bare fragment names one of that page's own ids.
      if (!reference.fragment.empty() && reference.url == without_route(page.url)) reference.url = page.url;
      check(reference, page.url);
    });
    if (wanted_ != LinkState::broken || !is_own) return;
    for (const MalformedLink& link : page.content.link_details.malformed)
      add_.run(link.written, Cell(), "malformed", page.url, link.tag, text_cell(link.text), Cell(),
               link.problem);
  }

  void list(const RowVisitor& visit) {
    // The URL decides the other columns. GROUP BY sorts, where DISTINCT would fill an index out of order.
    database_.prepare("SELECT * FROM links GROUP BY url, page, tag, text ORDER BY url, page, tag, text")
        .for_each_row(visit);
  }

 private:
  // A page that stands in for a missing one has its relative links at the wrong URL.
  bool is_real(const Page& page) const {
    return !is_decoy(page.url) && (survey_.not_found_pages().nature_of(page) == PageNature::ordinary ||
                                   names_not_found_page(page.url));
  }

  void check(const Reference& reference, std::string_view page) {
    const int64_t key = url_key(reference.url);
    const bool has_fragment = !reference.fragment.empty();
    if (wanted_ == LinkState::broken && !has_fragment && !responses_.may_lead_elsewhere(key)) return;
    const uint64_t whole_key = has_fragment ? hash64(reference.fragment, key) : key;
    uint64_t& recent = recently_cleared_[whole_key % recently_cleared_.size()];
    if (recent == whole_key) return;

    const RedirectChain chain = responses_.follow(reference.url);
    Verdict verdict = judge_link(chain, survey_);
    const bool concerns_fragment = has_fragment && verdict.state == LinkState::sound;
    if (concerns_fragment) verdict = judge_fragment(reference.fragment, chain, responses_);
    if (verdict.state != wanted_) {
      recent = whole_key;
    } else if (wanted_ == LinkState::broken || reference.needs_check) {
      const std::string url = concerns_fragment ? fmt::format("{}#{}", reference.url, reference.fragment)
                                                : std::string(reference.url);
      add_.run(url, status_cell(chain.status), verdict.reason, text_cell(page), reference.tag,
               text_cell(reference.text), chain.redirects() ? text_cell(chain.urls.back()) : Cell(),
               text_cell(verdict.detail));
    }
  }

  const LinkState wanted_;
  const SiteSurvey& survey_;
  Responses& responses_;
  BulkDatabase database_;
  Statement add_;
  // A cache of the links that are not to be listed. It saves judging each repeat, as in a site's menu.
  std::vector<uint64_t> recently_cleared_ = std::vector<uint64_t>(1 << 20);
};

template <LinkState wanted>
void list_links(const Source& source, const RowVisitor& visit) {
  LinkLister links(source, wanted);
  source.scan([&](const Record& record) { links.check(record); });
  links.list(visit);
}

Finding describe_link(Cells row) {
  const std::string reason = cell_text(row[2]);
  std::string problem = cell_text(row[7]);
  const auto* const status = std::get_if<int64_t>(&row[1]);
  if (status != nullptr && reason == name(Outcome::http_error)) {
    problem = status_words(*status) + (problem.empty() ? "" : ": ") + problem;
  } else if (std::ranges::count(skip_reason_names, reason) > 0 || problem.empty()) {
    problem = reason + (problem.empty() ? "" : ": ") + problem;
  }
  if (const std::string end = cell_text(row[6]); !end.empty()) problem += ", at " + end;
  const std::string tag = cell_text(row[4]);
  const std::string text = cell_text(row[5]);
  std::string note = text.empty() ? "" : "“" + text + "”";
  if (tag != "a") note = fmt::format("({}){}{}", tag, text.empty() ? "" : " ", note);
  return {.target = cell_text(row[0]),
          .problem = problem,
          .page = cell_text(row[3]),
          .note = note,
          .kind = reason};
}

}  // namespace

Report broken_links() {
  return {.name = "broken",
          .title = "Broken links",
          .explanation = "These links, images and other files fail for a visitor.",
          .severity = Severity::error,
          .columns = {broken_columns.begin(), broken_columns.end()},
          .find = list_links<LinkState::broken>,
          .describe = describe_link,
          .unit = Unit::link};
}

Report unchecked_links() {
  return {.name = "unchecked",
          .title = "Unchecked links",
          .explanation = "The crawl could not learn whether these work. They do not fail an audit.",
          .severity = Severity::unknown,
          .columns = {unchecked_columns.begin(), unchecked_columns.end()},
          .find = list_links<LinkState::unchecked>,
          .describe = describe_link,
          .unit = Unit::link};
}

}  // namespace weft::reports
