#include "frontier/rules/link_filter.hpp"

#include "core/ascii.hpp"
#include "frontier/rules/redirect.hpp"

namespace weft {
namespace {

constexpr size_t recent_slots = 1 << 15;

bool is_followed(const Link& link) {
  return link.tag != LinkTag::link || ascii::has_token(link.rel, "next") ||
         ascii::has_token(link.rel, "prev") || ascii::has_token(link.rel, "canonical");
}

// The target of a page that has a refresh and no other link to follow. It is empty for any other page.
std::string_view forwarding_address(const Page& page) {
  const std::vector<Link>& links = page.content.links;
  if (page.content.nofollow) return {};
  const auto refresh = std::ranges::find(links, LinkTag::meta, &Link::tag);
  const auto leads_elsewhere = [&](const Link& link) {
    return is_followed(link) && link.url != refresh->url && link.url != page.url;
  };
  return refresh == links.end() || std::ranges::any_of(links, leads_elsewhere) ? std::string_view()
                                                                               : refresh->url;
}

// Whether the page has a refresh that loads the page itself, and no link to anywhere else.
bool only_reloads(const Page& page) {
  const Content& content = page.content;
  const auto is_refresh = [](const Meta& meta) { return ascii::iequals(meta.name, "refresh"); };
  return (std::ranges::any_of(content.meta, is_refresh) ||
          std::ranges::count(content.links, LinkTag::meta, &Link::tag) > 0) &&
         std::ranges::none_of(content.links,
                              [&](const Link& link) { return is_followed(link) && link.url != page.url; });
}

std::string root_page(std::string_view url) { return std::string(UrlView(url).origin()) + '/'; }

Provenance provenance_of_links(const Page& page, const Provenance& provenance) {
  return {.parent = std::string(page.url),
          .depth = static_cast<uint16_t>(page.depth + 1),
          .repeated = provenance.repeated.after(page, provenance.parent)};
}

void group_by_host(LinkBatch& batch) {
  const auto by_host = [](const Candidate& a, const Candidate& b) { return a.host < b.host; };
  if (std::is_sorted(batch.candidates.begin(), batch.candidates.end(), by_host)) return;
  std::stable_sort(batch.candidates.begin(), batch.candidates.end(), by_host);
}

}  // namespace

LinkFilter::LinkFilter(const CrawlRules& rules, const KnownUrls* known)
    : rules_(rules), known_(known), recent_(recent_slots) {}

// Under a depth limit, a URL that is met at a smaller depth than before does not count as recent.
bool LinkFilter::is_recent(const Hash128& hash, uint16_t depth) {
  const Recent& slot = slot_of(hash);
  return slot.low == hash.low && slot.high_and_depth >> 16 == hash.high >> 16 &&
         (!rules_.settings().max_depth || depth >= (slot.high_and_depth & 0xFFFF));
}

void LinkFilter::remember(const Hash128& hash, uint16_t depth) {
  slot_of(hash) = {hash.low, hash.high >> 16 << 16 | depth};
}

void LinkFilter::offer(const HashedUrl& link, Purpose purpose, LinkBatch& batch) {
  const auto& [url, hash] = link;
  if (is_recent(hash, batch.provenance.depth)) return;
  if (purpose == Purpose::page && !rules_.scope().covers(UrlView(url))) {
    if (!rules_.settings().check_links) return;  // The URL is not remembered, since the scope can grow.
    purpose = Purpose::link_check;
  }
  const uint16_t depth = rules_.settings().max_depth ? batch.provenance.depth : UINT16_MAX;
  const Fingerprint key = rules_.key_of(UrlView(url), purpose);
  if (known_ == nullptr || !known_->has(key, depth)) {
    rules_.propose(std::string(url), purpose, key, batch);
    if (batch.candidates.back().is_suspect()) return;  // The writer must also hear of other ways to it.
  }
  remember(hash, batch.provenance.depth);
}

void LinkFilter::offer_link(const HashedUrl& link, LinkBatch& batch) {
  if (rules_.walking()) {
    offer({root_page(link.url)}, Purpose::domain_root, batch);
  } else {
    offer(link, Purpose::page, batch);
  }
}

// The first pass asks the processor for every link's cache slot, so that the second does not wait for each.
void LinkFilter::offer_links(const Page& page, LinkBatch& batch) {
  followed_.clear();
  std::string_view previous = page.url;
  for (const Link& link : page.content.links) {
    // Links to sections of one page come one after another, and are the same URL without their fragments.
    if (!is_followed(link) || std::exchange(previous, link.url) == link.url) continue;
    followed_.push_back({link.url});
    prefetch_line(&slot_of(followed_.back().hash));
  }
  for (const HashedUrl& link : followed_) offer_link(link, batch);
}

// Whether the crawl would not fetch `url` if `page` merely linked to it.
bool LinkFilter::is_lost_as_a_link(std::string_view url, const Page& page) const {
  if (!rules_.walking()) return !rules_.scope().covers(UrlView(url));
  return url != page.url &&
         rules_.walk_domain(UrlView(url).host()) == rules_.walk_domain(UrlView(page.url).host());
}

LinkBatch LinkFilter::links_of_page(const Page& page, const Provenance& provenance, bool set_cookies) {
  if (page.outcome == Outcome::redirect) return follow_redirect(page, provenance, set_cookies);
  if (page.purpose == Purpose::link_check) return {};
  if (auto refresh = follow_refresh(page, provenance, set_cookies)) return std::move(*refresh);
  return ordinary_links(page, provenance);
}

LinkBatch LinkFilter::links_of_stored_page(const Page& page, RecordKind kind) {
  LinkBatch batch;
  if (page.outcome == Outcome::redirect) {
    batch = follow_redirect(page, {}, false);
  } else if (kind == RecordKind::sitemap) {
    batch = listed_pages(page);
  } else if (page.purpose != Purpose::link_check) {
    batch = ordinary_links(page, {});
  }
  if (batch.offer == Offer::link) batch.offer = Offer::stored_link;
  return batch;
}

// Two kinds of refresh do a redirect's job, and are followed as one. For any other page this returns nothing.
std::optional<LinkBatch> LinkFilter::follow_refresh(const Page& page, const Provenance& provenance,
                                                    bool set_cookies) const {
  // A page that sets a cookie and reloads itself shows its content the second time. It gets one more try.
  if (set_cookies && only_reloads(page) && !has_redirected(page.url, provenance)) {
    LinkBatch reload{after_redirect(page, provenance), Offer::refetch};
    reload.provenance.parent = provenance.parent;
    rules_.propose(std::string(page.url), page.purpose, reload);
    return reload;
  }
  // A seed, or a front page in a walk, may do nothing but forward to where the site really is.
  if (page.depth != 0 && !rules_.walking()) return std::nullopt;
  const std::string_view target = forwarding_address(page);
  if (target.empty() || provenance.redirects.size() >= most_redirects || !is_lost_as_a_link(target, page))
    return std::nullopt;
  LinkBatch moved{after_redirect(page, provenance)};
  rules_.propose(std::string(target), Purpose::page, moved);
  return moved;
}

LinkBatch LinkFilter::ordinary_links(const Page& page, const Provenance& provenance) {
  LinkBatch batch{provenance_of_links(page, provenance)};
  for (const std::string_view url : page.content.requisites) offer({url}, Purpose::requisite, batch);
  // A frame from outside the scope is fetched for the page that shows it, and its links are not followed.
  const bool is_outsider = page.purpose == Purpose::requisite && !rules_.scope().covers(UrlView(page.url));
  if (!page.content.nofollow && !is_outsider) offer_links(page, batch);
  group_by_host(batch);
  return batch;
}

LinkBatch LinkFilter::follow_redirect(const Page& page, const Provenance& provenance,
                                      bool set_cookies) const {
  const UrlView target(page.redirect_to);
  LinkBatch batch{after_redirect(page, provenance)};
  batch.provenance.repeated = provenance.repeated;
  if (closes_cycle(page.url, page.redirect_to, provenance)) {
    batch.offer = Offer::refetch;  // redirect_loop() only lets a cycle go on if it has set a cookie.
  } else {
    batch.provenance.fresh_cookies = set_cookies || provenance.fresh_cookies;
  }

  Purpose purpose = page.purpose;
  if (rules_.walking()) {
    // In a walk, a redirect to another domain counts as a link to that domain.
    if (rules_.walk_domain(target.host()) != rules_.walk_domain(UrlView(page.url).host())) {
      batch = {provenance_of_links(page, provenance)};
      rules_.propose(root_page(page.redirect_to), Purpose::domain_root, batch);
      return batch;
    }
    purpose = redirect_hash(page.redirect_to) == batch.provenance.redirects.front() ? Purpose::domain_root
                                                                                    : Purpose::page;
  } else if (purpose != Purpose::sitemap && purpose != Purpose::requisite) {
    // What a seed redirects to joins the scope.
    purpose = page.depth == 0 || rules_.scope().covers(target) ? Purpose::page : Purpose::link_check;
    if (purpose == Purpose::link_check && !rules_.settings().check_links) return {};
  }
  rules_.propose(std::string(page.redirect_to), purpose, batch);
  return batch;
}

LinkBatch LinkFilter::listed_pages(const Page& sitemap) {
  LinkBatch batch{{.parent = std::string(sitemap.url), .depth = 1}};
  for (const Link& link : sitemap.content.links) {
    if (rules_.scope().covers(UrlView(link.url))) offer_link({link.url}, batch);
  }
  group_by_host(batch);
  return batch;
}

LinkBatch LinkFilter::listed_sitemaps(const std::vector<std::string>& urls, std::string_view parent,
                                      uint16_t depth) const {
  LinkBatch batch{{.parent = std::string(parent), .depth = depth}};
  for (const std::string& url : urls) rules_.propose(url, Purpose::sitemap, batch);
  group_by_host(batch);
  return batch;
}

}  // namespace weft
