// The reports on the links that tell a search engine which page to list: rel=canonical and hreflang.

#include <map>

#include "core/ascii.hpp"
#include "core/error.hpp"
#include "core/url.hpp"
#include "reports/links/language_tag.hpp"
#include "reports/links/verdict.hpp"
#include "reports/report.hpp"

namespace weft::reports {
namespace {

// Why a search engine would not list the URL at the start of the chain, or an empty view.
std::string_view why_unlisted(const RedirectChain& chain, const SiteSurvey& survey) {
  if (judge_link(chain, survey).state == LinkState::broken) return "broken";
  if (chain.redirects()) return "redirects";
  if (chain.traits.noindex) return "noindex";
  return chain.other_canonical.empty() ? "" : "not_canonical";
}

std::string explain_hint_problem(std::string_view problem) {
  static const std::map<std::string_view, std::string_view> words = {
      {"broken", "it is broken"},
      {"redirects", "it redirects"},
      {"noindex", "it says noindex"},
      {"not_canonical", "it names another page as canonical"},
      {"conflicting", "the page names another URL for the same purpose too"},
      {"home_page", "it is the home page, and not a copy of these pages"},
      {"invalid_code", "its hreflang is no language code such as en or en-GB"},
      {"no_return_link", "it has no hreflang link back"}};
  return std::string(words.at(problem));
}

class HintChecker {
 public:
  HintChecker(const Source& source, const RowVisitor& visit)
      : survey_(source.survey()), responses_(source.responses()), visit_(visit) {}

  void check_canonical(const Page& page) {
    const std::string_view canonical = page.content.canonical;
    if (canonical.empty()) return;
    const auto report = [&](std::string_view problem, std::string_view url) {
      visit_(std::to_array<Cell>({problem, page.url, url}));
    };
    for (const Link& link : page.content.links) {
      if (link.tag == LinkTag::link && ascii::has_token(link.rel, "canonical") && link.url != canonical)
        return report("conflicting", link.url);
    }
    if (canonical == page.url) return;
    if (const auto problem = why_unlisted(responses_.follow(canonical), survey_); !problem.empty())
      return report(problem, canonical);
    if (is_home_url(canonical) && !may_be_copy_of_home(page)) report("home_page", canonical);
  }

  void check_translations(const Page& page) {
    std::map<std::string, std::string_view> by_language;
    for (const LinkNote& note : page.content.link_details.languages) {
      const std::string_view url = page.content.links[note.link].url;
      const auto [first, is_new] = by_language.emplace(ascii::lowered(note.text), url);
      if (!is_new && first->second == url) continue;
      std::string_view problem = is_new ? judge_translation(page, url) : "conflicting";
      if (!is_valid_hreflang(note.text)) problem = "invalid_code";
      // The default may be a page that redirects each visitor to a language.
      if (problem == "redirects" && ascii::iequals(note.text, "x-default")) continue;
      if (!problem.empty()) visit_(std::to_array<Cell>({problem, page.url, url, note.text}));
    }
  }

 private:
  bool may_be_copy_of_home(const Page& page) const {
    const UrlView url(page.url);
    return url.path() == "/" || url.path().starts_with("/index.") || page.depth == 0 ||
           forwards_visitor(page) || survey_.has_title_of_home(page);
  }

  std::string_view judge_translation(const Page& page, std::string_view url) {
    if (url_key(url) == url_key(page.url)) return {};
    const RedirectChain chain = responses_.follow(url);
    const std::string_view problem = why_unlisted(chain, survey_);
    if (!problem.empty() || !chain.traits.has_marks) return problem;
    const bool links_back =
        responses_.has_translation(url, page.url) ||
        (!page.content.canonical.empty() && responses_.has_translation(url, page.content.canonical));
    return links_back ? "" : "no_return_link";
  }

  const SiteSurvey& survey_;
  Responses& responses_;
  const RowVisitor& visit_;
};

void find_canonical_faults(const Source& source, const RowVisitor& visit) {
  HintChecker checker(source, visit);
  scan_documents(source, [&](const Page& page) {
    if (!page.content.noindex) checker.check_canonical(page);
  });
}

void find_hreflang_faults(const Source& source, const RowVisitor& visit) {
  if (!source.survey().subject().has_link_details)
    throw UsageError("the crawl holds no hreflang values; it needs scope.check_links = true");
  HintChecker checker(source, visit);
  scan_documents(source, [&](const Page& page) {
    if (!page.content.noindex) checker.check_translations(page);
  });
}

Finding describe_hint(Cells row) {
  const std::string problem = cell_text(row[0]);
  return {.target = cell_text(row[2]),
          .problem = explain_hint_problem(problem),
          .page = cell_text(row[1]),
          .note = row.size() > 3 ? "hreflang=“" + cell_text(row[3]) + "”" : "",
          .kind = problem};
}

}  // namespace

Report canonicals() {
  return {.name = "canonicals",
          .title = "Canonical faults",
          .explanation =
              "Pages name these URLs as canonical, but a search engine can't list them in their place.",
          .severity = Severity::warning,
          .columns = {{"problem"}, {"page"}, {"url"}},
          .find = find_canonical_faults,
          .describe = describe_hint,
          .unit = Unit::target};
}

Report hreflang() {
  return {.name = "hreflang",
          .title = "Hreflang faults",
          .explanation = "Pages name these URLs as their translations, in a way that search engines ignore.",
          .severity = Severity::warning,
          .columns = {{"problem"}, {"page"}, {"url"}, {"hreflang"}},
          .find = find_hreflang_faults,
          .describe = describe_hint,
          .unit = Unit::target};
}

}  // namespace weft::reports
