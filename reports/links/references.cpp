#include "reports/links/references.hpp"

#include <unordered_set>

#include "core/link_kinds.hpp"

namespace weft::reports {
namespace {

// Such a link names a server, and its URL is never requested.
bool is_connection_hint(const Link& link) {
  return link.tag == LinkTag::link &&
         (ascii::has_token(link.rel, "preconnect") || ascii::has_token(link.rel, "dns-prefetch"));
}

// Cloudflare rewrites a mail address as such a link, and a script turns it back in the browser.
bool is_hidden_mail_address(std::string_view url) { return url.ends_with("/cdn-cgi/l/email-protection"); }

}  // namespace

void for_each_reference(const Record& record, const std::function<void(const Reference&)>& visit) {
  const Content& content = record.page.content;
  // Links and images can be requisites too. These are the ones that are nothing else.
  std::unordered_set<std::string_view> requisites;
  for (const Requisite& requisite : content.requisites) {
    if (!requisite.is_guess) requisites.insert(requisite.url);
  }
  const auto take_requisite = [&](std::string_view url) {
    return !requisites.empty() && requisites.erase(url) > 0;
  };

  auto fragment = content.link_details.fragments.begin();
  for (uint32_t index = 0; index < content.links.size(); ++index) {
    const Link& link = content.links[index];
    const bool has_fragment = fragment != content.link_details.fragments.end() && fragment->link == index;
    const std::string_view part = has_fragment ? (fragment++)->text : "";
    if (is_connection_hint(link) || is_hidden_mail_address(link.url)) continue;
    const bool is_requisite = take_requisite(link.url);
    visit({link.url, link.tag == LinkTag::a || link.tag == LinkTag::area ? part : "",
           record.kind == RecordKind::sitemap ? "sitemap" : name(link.tag),
           link.text.empty() ? link.label : link.text,
           is_requisite || leads_to_page(link) || names_related_file(link)});
  }
  for (const Image& image : content.images) {
    take_requisite(image.url);
    visit({.url = image.url, .tag = "img", .text = image.alt.value_or("")});
  }
  for (const Media& media : content.media) {
    take_requisite(media.url);
    visit({.url = media.url, .tag = name(media.tag)});
  }
  for (const Requisite& requisite : content.requisites) {
    if (take_requisite(requisite.url)) visit({.url = requisite.url, .tag = "requisite"});
  }
}

}  // namespace weft::reports
