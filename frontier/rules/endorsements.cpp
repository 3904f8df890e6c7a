#include "frontier/rules/endorsements.hpp"

#include "core/ascii.hpp"
#include "core/domain.hpp"
#include "core/link_kinds.hpp"

namespace weft {
namespace {

constexpr size_t recent_hosts = 1 << 12;

bool disowns(std::string_view rel) {
  return !rel.empty() && (ascii::has_token(rel, "nofollow") || ascii::has_token(rel, "sponsored") ||
                          ascii::has_token(rel, "ugc"));
}

Endorsements tidied(Endorsements found) {
  std::erase_if(found.hosts, [&](const Endorsed& host) { return host.domain == found.source; });
  std::ranges::sort(found.hosts);
  found.hosts.erase(std::unique(found.hosts.begin(), found.hosts.end()), found.hosts.end());
  return found;
}

}  // namespace

Endorsed EndorsementFinder::identify(std::string_view url) {
  recent_.resize(recent_hosts);
  const std::string_view name = UrlView(url).host();
  const HostId host = host_id(name);
  Endorsed& slot = recent_[host % recent_hosts];
  if (slot.host != host) slot = {host, host_id(registrable_domain(name))};
  return slot;
}

Endorsements EndorsementFinder::of_page(const Page& page) {
  Endorsements found{identify(page.url).domain};
  const std::string own = std::string(UrlView(page.url).origin()) + '/';
  const auto add = [&](std::string_view url) {
    if (!url.starts_with(own)) found.hosts.push_back(identify(url));
  };
  for (const Requisite& requisite : page.content.requisites) add(requisite.url);
  for (const Link& link : page.content.links) {
    if (!page.content.nofollow && !link.url.starts_with(own) && leads_to_page(link) && !disowns(link.rel))
      add(link.url);
  }
  return tidied(std::move(found));
}

Endorsements EndorsementFinder::of_candidates(std::string_view source,
                                              const std::vector<Candidate>& candidates) {
  Endorsements found{identify(source).domain};
  for (const Candidate& candidate : candidates) found.hosts.push_back({candidate.host, candidate.domain});
  return tidied(std::move(found));
}

}  // namespace weft
