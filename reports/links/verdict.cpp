#include "reports/links/verdict.hpp"

#include <fmt/core.h>

#include <boost/beast/http/status.hpp>

#include "core/failure_words.hpp"
#include "core/percent.hpp"

namespace weft::reports {
namespace {

// Whether the status is about who asks, or how often, and so says nothing of what a visitor would get. A
// site's own 403 or 503 is taken at its word, since its owner can look into it. LinkedIn sends robots a 999.
bool turns_crawler_away(uint16_t status, bool is_own) {
  if (status == 401 || status == 407 || status == 429) return true;
  return !is_own && (status == 403 || status == 406 || status == 451 || status == 503 || status >= 600);
}

// Whether a failure may lie with this machine, its network, or a filter for robots.
bool may_spare_visitors(const RedirectChain& chain, Outcome outcome, bool is_own) {
  switch (outcome) {
    case Outcome::proxy_error: return true;
    case Outcome::dns_error: return chain.error.find(failure_words::cannot_resolve) != npos;
    case Outcome::connect_error:
      return !is_own && chain.error.find(std::generic_category().message(ECONNREFUSED)) == npos;
    case Outcome::timeout:
    case Outcome::incomplete: return !is_own;
    default: return false;
  }
}

Verdict judge_page(const RedirectChain& chain) {
  if (chain.traits.nature == PageNature::catch_all)
    return {LinkState::unchecked, "catch_all", "the site gives this page for any URL that it lacks"};
  if (chain.traits.nature == PageNature::ordinary || names_not_found_page(chain.urls.front())) return {};
  return {LinkState::broken, "soft_404",
          fmt::format("a not-found page, though its status is {}", chain.status)};
}

Verdict judge_end(const RedirectChain& chain, bool is_own) {
  if (chain.skip_reason) return {LinkState::unchecked, name(*chain.skip_reason), chain.error};
  if (!chain.outcome) return {LinkState::unchecked, "not_requested", "the crawl has not asked for it"};
  const Outcome outcome = *chain.outcome;
  if (chain.error == failure_words::challenge) return {LinkState::unchecked, "challenge", chain.error};
  if (chain.error == failure_words::outside_folder)
    return {LinkState::unchecked, "outside_folder", chain.error};
  if (outcome == Outcome::http_error && turns_crawler_away(chain.status, is_own))
    return {LinkState::unchecked, "refused",
            "the site answers the crawler with " + status_words(chain.status)};
  // A 2xx page that only met one of our own limits is there for a visitor.
  const bool is_damaged = outcome == Outcome::incomplete || outcome == Outcome::decode_error ||
                          outcome == Outcome::protocol_error || outcome == Outcome::redirect_loop;
  if (outcome == Outcome::ok || (chain.status / 100 == 2 && !is_damaged)) return judge_page(chain);
  return {may_spare_visitors(chain, outcome, is_own) ? LinkState::unchecked : LinkState::broken,
          name(outcome), chain.error};
}

// A fragment such as "/guide", "!/guide" or "page=2" is for the page's scripts to read.
bool is_for_scripts(std::string_view fragment) {
  return fragment.starts_with('/') || fragment.starts_with('!') || fragment.starts_with('?') ||
         fragment.find('=') != npos;
}

}  // namespace

Verdict judge_link(const RedirectChain& chain, const SiteSurvey& survey) {
  Verdict verdict = judge_end(chain, survey.is_own(chain.urls.back()));
  if (verdict.state == LinkState::broken) return verdict;
  for (size_t hop = 1; hop < chain.urls.size(); ++hop) {
    if (!survey.not_found_pages().sends_missing_pages(chain.urls[hop - 1], chain.urls[hop])) continue;
    if (names_not_found_page(chain.urls[hop]))
      return {LinkState::broken, "soft_404", "it redirects to the not-found page"};
    return {LinkState::unchecked, "catch_all", "it redirects to where the site sends any URL that it lacks"};
  }
  return verdict;
}

// This follows the HTML Standard, "select the indicated part".
Verdict judge_fragment(std::string_view fragment, const RedirectChain& chain, Responses& responses) {
  fragment =
      fragment.substr(0, fragment.find(":~:"));  // What follows is a directive, such as a text to show.
  const std::string decoded = percent_decoded(fragment);
  if (fragment.empty() || ascii::iequals(decoded, "top") || is_for_scripts(fragment) || !chain.traits.is_html)
    return {};
  if (!chain.traits.has_marks)
    return {LinkState::unchecked, "fragment", "the page is there, but its ids were not read"};
  // A browser escapes the fragment before it looks. Gitea and GitHub put a prefix before the ids in a
  // document.
  const std::string encoded = percent_encoded(fragment, fragment_encode_set);
  const std::string& url = chain.urls.back();
  if (responses.has_id(url, decoded) || responses.has_id(url, encoded) ||
      responses.has_id(url, "user-content-" + decoded))
    return {};
  if (chain.traits.may_gain_ids)
    return {LinkState::unchecked, "fragment", "a browser may show more of the page than the crawl has read"};
  return {LinkState::broken, "missing_fragment", "the page has no element with this id"};
}

std::string status_words(uint16_t status) {
  namespace http = boost::beast::http;
  if (http::int_to_status(status) == http::status::unknown) return fmt::format("status {}", status);
  return fmt::format("{} {}", status, std::string(http::obsolete_reason(http::int_to_status(status))));
}

}  // namespace weft::reports
