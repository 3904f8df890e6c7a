#include "frontier/rules/decoy.hpp"

#include "core/special_urls.hpp"

namespace weft {

LinkBatch decoy_beside(const Page& page, const CrawlRules& rules) {
  if (!page.content.link_details.sought || page.purpose != Purpose::page || is_folder_url(page.url))
    return {};
  const UrlView url(page.url);
  if (page.depth > 0 && UrlView(page.parent).origin() == url.origin()) return {};
  const std::string_view folder = page.depth > 0 ? "/" : url.path().substr(0, url.path().rfind('/') + 1);
  LinkBatch batch{
      {.parent = std::string(page.url), .depth = static_cast<uint16_t>(page.depth + 1), .url_guessed = true}};
  rules.propose(std::string(url.origin()).append(folder).append(decoy_name), Purpose::requisite, batch);
  if (batch.candidates.front().veto) return {};
  return batch;
}

bool is_answer_to_decoy(const Page& page) {
  return page.purpose == Purpose::requisite && is_decoy(page.url) && !is_decoy(page.redirect_to);
}

}  // namespace weft
