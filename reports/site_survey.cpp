#include "reports/site_survey.hpp"

#include "core/domain.hpp"
#include "core/special_urls.hpp"
#include "core/tracking.hpp"
#include "parser/body_kind.hpp"
#include "reports/responses.hpp"

namespace weft::reports {
namespace {

bool is_wanted_as_page(Purpose purpose) {
  return purpose == Purpose::page || purpose == Purpose::domain_root;
}

}  // namespace

SiteSurvey::SiteSurvey(const Source& source) {
  source.scan([&](const Record& record) { note(record); });
  for (const CrawlReader& shard : source.shards()) subject_.queued += shard.status().totals.queued;
}

void SiteSurvey::note(const Record& record) {
  const bool is_skipped = record.kind == RecordKind::skipped;
  if (is_wanted_as_page(is_skipped ? record.skipped.purpose : record.page.purpose))
    own_hosts_.insert(hash64(without_www(UrlView(record.url()).host())));
  if (is_skipped) return;
  const Page& page = record.page;
  if (subject_.first_seed.empty() && page.parent.empty())
    subject_.first_seed =
        is_folder_url(page.url) ? std::string(UrlView(page.url).origin()) + '/' : std::string(page.url);
  if (record.kind != RecordKind::page) return;
  ++subject_.urls;
  subject_.pages += is_document(page) ? 1 : 0;
  subject_.shells += is_document(page) && is_empty_shell(page) && !forwards_visitor(page) ? 1 : 0;
  subject_.fetched_at = std::max(subject_.fetched_at, page.fetched_at);
  subject_.has_link_details |= page.content.link_details.sought;
  if (is_document(page) && !page.content.title.empty() && is_home_url(page.url))
    home_titles_.insert(hash64(page.content.title));
  not_found_pages_.learn(page);
}

bool SiteSurvey::is_own(std::string_view url) const {
  for (std::string_view host = UrlView(url).host();; host.remove_prefix(host.find('.') + 1)) {
    if (own_hosts_.contains(hash64(host))) return true;
    if (host.find('.') == std::string_view::npos) return false;
  }
}

bool is_document(const Page& page) {
  return page.outcome == Outcome::ok && page.bytes && is_wanted_as_page(page.purpose) && is_html_page(page);
}

bool defers_to_canonical(const Page& page) {
  if (page.content.canonical.empty() || page.content.canonical == page.url) return false;
  const UrlView url(page.url);
  const UrlView canonical(page.content.canonical);
  const bool is_other_site = registrable_domain(url.host()) != registrable_domain(canonical.host());
  if (!is_other_site)
    return url_key(page.url) != url_key(page.content.canonical) || without_tracking(page.url);
  // The real site may have the pages below its root, and may name their index files.
  const std::string_view target = canonical.target();
  return !target.ends_with(url.target()) && !target.ends_with(std::string(url.target()) + "index.html");
}

bool is_empty_shell(const Page& page) {
  constexpr size_t longest_text_bytes = 100;
  const Content& content = page.content;
  return content.link_details.has_scripts && !page.rendered && page.dropped_text_hash == 0 &&
         content.headings.empty() && content.text.size() <= longest_text_bytes;
}

bool forwards_visitor(const Page& page) {
  return std::ranges::any_of(page.content.links, [&](const Link& link) {
    return link.tag == LinkTag::meta && link.url != page.url;
  });
}

}  // namespace weft::reports
