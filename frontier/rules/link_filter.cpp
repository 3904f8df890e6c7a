#include "frontier/rules/link_filter.hpp"

#include "core/ascii.hpp"
#include "core/link_kinds.hpp"
#include "core/special_urls.hpp"
#include "core/tracking.hpp"
#include "frontier/rules/actions.hpp"
#include "frontier/rules/decoy.hpp"
#include "frontier/rules/redirect.hpp"

namespace weft {
namespace {

constexpr size_t recent_slots = 1 << 15;

// The target of a page that has a refresh and no other link to follow. It is empty for any other page.
std::string_view forwarding_address(const Page& page) {
  const std::vector<Link>& links = page.content.links;
  if (page.content.nofollow) return {};
  const auto refresh = std::ranges::find(links, LinkTag::meta, &Link::tag);
  const auto leads_elsewhere = [&](const Link& link) {
    return leads_to_page(link) && link.url != refresh->url && link.url != page.url;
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
                              [&](const Link& link) { return leads_to_page(link) && link.url != page.url; });
}

std::string root_page(std::string_view url) { return std::string(UrlView(url).origin()) + '/'; }

Provenance provenance_of_links(const Page& page, const Provenance& provenance) {
  return {.parent = std::string(page.url),
          .depth = static_cast<uint16_t>(page.depth + 1),
          .repeated = provenance.repeated.after(page, provenance.parent)};
}

// A list in braces would copy the batch.
std::vector<LinkBatch> alone(LinkBatch batch) {
  std::vector<LinkBatch> batches;
  batches.push_back(std::move(batch));
  return batches;
}

void group_by_host(LinkBatch& batch) {
  const auto by_host = [](const Candidate& a, const Candidate& b) { return a.host < b.host; };
  if (std::is_sorted(batch.candidates.begin(), batch.candidates.end(), by_host)) return;
  std::stable_sort(batch.candidates.begin(), batch.candidates.end(), by_host);
}

}  // namespace

LinkFilter::LinkFilter(const CrawlRules& rules, const KnownUrls* known)
    : rules_(rules),
      known_(known),
      keeps_ranks_(rules.settings().mode == ScopeMode::any),
      recent_(recent_slots) {}

// Under a depth limit, a URL that is met at a smaller depth than before does not count as recent.
bool LinkFilter::is_recent(const Hash128& hash, uint16_t depth) {
  const Recent& slot = slot_of(hash);
  return slot.low == hash.low && slot.high_and_depth >> 16 == hash.high >> 16 &&
         (!rules_.settings().max_depth || depth >= (slot.high_and_depth & 0xFFFF));
}

void LinkFilter::remember(const Hash128& hash, uint16_t depth) {
  slot_of(hash) = {hash.low, hash.high >> 16 << 16 | depth};
}

// `source` is the link that gives the URL, if there is one, and `nofollow` is what its page says.
void LinkFilter::offer(const HashedUrl& link, Purpose purpose, LinkBatch& batch, const Link* source,
                       bool nofollow) {
  // The writer must hear of a part of a page even if it knows the URL as a link.
  const bool is_part = batch.provenance.embedding.nesting > 0;
  const std::string_view url = link.url;
  const Hash128 hash = is_part ? Hash128{~link.hash.high, link.hash.low} : link.hash;
  if (is_recent(hash, batch.provenance.depth)) return;
  if (purpose == Purpose::page) {
    const bool is_in_scope = rules_.scope().covers(UrlView(url));
    // The URL is not remembered, since the scope can grow.
    if (!is_in_scope && !rules_.settings().check_links) return;
    if (const auto clean = without_tracking(url)) return offer({*clean}, purpose, batch, source, nofollow);
    if (!is_in_scope) purpose = Purpose::link_check;
  }
  const uint16_t depth = rules_.settings().max_depth ? batch.provenance.depth : UINT16_MAX;
  const Fingerprint key = rules_.key_of(UrlView(url), purpose);
  if (is_part || known_ == nullptr || !known_->has(key, depth)) {
    rules_.propose(std::string(url), purpose, key, batch);
    Candidate& candidate = batch.candidates.back();
    if (source != nullptr) judge_link(*source, nofollow, candidate);
    if (candidate.is_suspect()) return;  // The writer must also hear of other ways to it.
  }
  remember(hash, batch.provenance.depth);
}

std::optional<Veto> LinkFilter::find_action(const Link& link) const {
  if (!rules_.settings().skip_actions || rules_.walking() || is_folder_url(link.url)) return std::nullopt;
  return find_action_in_link(link, rules_.has_login_at(UrlView(link.url).host()));
}

// Adds to the candidate what only its link and that link's page can tell.
void LinkFilter::judge_link(const Link& link, bool nofollow, Candidate& candidate) const {
  candidate.rel_nofollow = ascii::has_token(link.rel, "nofollow");
  if (candidate.veto && candidate.veto->reason == SkipReason::action) return;
  // An action outranks any other veto, because looser settings lift those without seeing the link again.
  if (auto action = find_action(link)) {
    candidate.veto = std::move(action);
  } else if (nofollow && !candidate.veto) {
    candidate.veto = {SkipReason::nofollow, "the page that links to it says nofollow", true};
  }
}

void LinkFilter::offer_link(const HashedUrl& link, LinkBatch& batch, const Link* source, bool nofollow) {
  if (rules_.walking()) {
    offer({root_page(link.url)}, Purpose::domain_root, batch, source, nofollow);
  } else {
    offer(link, Purpose::page, batch, source, nofollow);
  }
}

void LinkFilter::offer_links(const Page& page, LinkBatch& batch) {
  const bool nofollow = page.content.nofollow && rules_.obeys_nofollow();
  // An icon and a label often lead to one URL. With a login, the link that gives it away has to come first.
  if (rules_.has_any_login()) {
    for (const Link& link : page.content.links) {
      if (const auto action = find_action(link); action && !action->provisional && link.url != page.url)
        offer_link({link.url}, batch, &link, nofollow);
    }
  }
  // One pass asks the processor for every link's cache slot, so that the next does not wait for each.
  followed_.clear();
  const Link* previous = nullptr;
  for (const Link& link : page.content.links) {
    if (!leads_to_page(link) || link.url == page.url) continue;
    // Links to sections of one page come one after another, and are the same URL without their fragments.
    // A second link is only worth a look if the first may be an action.
    if (previous != nullptr && previous->url == link.url && previous->cue == LinkCue::none &&
        previous->label.empty())
      continue;
    followed_.push_back({{link.url}, previous = &link});
    prefetch_line(&slot_of(followed_.back().first.hash));
  }
  // Another does the same in the table of known URLs, for the links that are left.
  if (known_ != nullptr && !rules_.walking()) {
    for (const auto& [url, link] : followed_) {
      if (!is_recent(url.hash, batch.provenance.depth)) known_->prefetch(fingerprint(UrlView(url.url)));
    }
  }
  for (const auto& [url, link] : followed_) offer_link(url, batch, link, nofollow);
  if (!rules_.settings().check_links || rules_.walking()) return;
  for (const Link& link : page.content.links) {
    if (names_related_file(link)) offer_link({link.url}, batch, &link, nofollow);
  }
}

// Whether the crawl would not fetch `url` if `page` merely linked to it.
bool LinkFilter::is_lost_as_a_link(std::string_view url, const Page& page) const {
  if (!rules_.walking()) return !rules_.scope().covers(UrlView(url));
  return url != page.url &&
         rules_.walk_domain(UrlView(url).host()) == rules_.walk_domain(UrlView(page.url).host());
}

// Makes `batch` pass rank from `source` to the hosts of its candidates.
LinkBatch LinkFilter::endorsing(std::string_view source, LinkBatch batch) {
  if (keeps_ranks_) batch.endorsements = endorsements_.of_candidates(source, batch.candidates);
  return batch;
}

std::vector<LinkBatch> LinkFilter::links_of_page(const Page& page, const Provenance& provenance,
                                                 bool set_cookies) {
  if (is_answer_to_decoy(page)) return {};
  if (page.outcome == Outcome::redirect)
    return alone(endorsing(page.url, follow_redirect(page, provenance, set_cookies)));
  if (page.purpose == Purpose::link_check) return {};
  if (auto refresh = follow_refresh(page, provenance, set_cookies)) return alone(std::move(*refresh));
  return ordinary_links(page, provenance);
}

std::vector<LinkBatch> LinkFilter::links_of_stored_page(const Page& page, RecordKind kind) {
  std::vector<LinkBatch> batches;
  if (is_answer_to_decoy(page)) return batches;
  if (page.outcome == Outcome::redirect) {
    batches.push_back(endorsing(page.url, follow_redirect(page, {}, false)));
  } else if (kind == RecordKind::sitemap) {
    batches.push_back(listed_pages(page));
  } else if (page.purpose != Purpose::link_check) {
    batches = ordinary_links(page, {});
  }
  for (LinkBatch& batch : batches) {
    if (batch.offer == Offer::link) batch.offer = Offer::stored_link;
  }
  return batches;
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
  if ((page.depth != 0 && !rules_.walking()) || is_folder_url(page.url)) return std::nullopt;
  const std::string_view target = forwarding_address(page);
  if (target.empty() || provenance.redirects.size() >= most_redirects || !is_lost_as_a_link(target, page))
    return std::nullopt;
  LinkBatch moved{after_redirect(page, provenance)};
  rules_.propose(std::string(target), Purpose::page, moved);
  return moved;
}

std::vector<LinkBatch> LinkFilter::ordinary_links(const Page& page, const Provenance& provenance) {
  LinkBatch links{provenance_of_links(page, provenance)};
  // A frame from outside the scope is fetched for the page that shows it, and its links are not followed.
  const bool is_outsider = page.purpose == Purpose::requisite && !rules_.scope().covers(UrlView(page.url));
  std::vector<LinkBatch> batches;
  if (rules_.settings().requisites || !page.content.requisites.empty() || !page.content.media.empty())
    batches = offer_parts(page, links.provenance);
  if (!is_outsider) offer_links(page, links);
  batches.push_back(std::move(links));
  if (keeps_ranks_) batches.front().endorsements = endorsements_.of_page(page);
  for (LinkBatch& batch : batches) group_by_host(batch);
  return batches;
}

LinkBatch LinkFilter::follow_redirect(const Page& page, const Provenance& provenance,
                                      bool set_cookies) const {
  const UrlView target(page.redirect_to);
  LinkBatch batch{after_redirect(page, provenance)};
  batch.provenance.repeated = provenance.repeated;
  batch.provenance.url_guessed = provenance.url_guessed;
  if (provenance.url_guessed)
    batch.provenance.parent = provenance.parent;  // The guess itself gets no record.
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
    if (batch.provenance.embedding.nesting > 0 && page.depth > 0 &&
        !rules_.wants_as_page(target, batch.provenance))
      purpose = Purpose::requisite;
    if (purpose == Purpose::link_check && !rules_.settings().check_links) return {};
  }
  // A redirect that only adds tracking parameters is followed as it is, or it would lead back to itself.
  auto clean = purpose == Purpose::page && batch.offer == Offer::link ? without_tracking(page.redirect_to)
                                                                      : std::nullopt;
  if (clean && closes_cycle(page.url, *clean, provenance)) clean.reset();
  rules_.propose(clean.value_or(std::string(page.redirect_to)), purpose, batch);
  return batch;
}

LinkBatch LinkFilter::listed_pages(const Page& sitemap) {
  // A sitemap that another has listed as a page is a step further, so that such a chain has an end.
  const auto depth = static_cast<uint16_t>(sitemap.purpose == Purpose::page ? sitemap.depth + 1 : 1);
  LinkBatch batch{{.parent = std::string(sitemap.url), .depth = depth, .listed_in_sitemap = true}};
  for (const Link& link : sitemap.content.links) {
    if (rules_.scope().covers(UrlView(link.url))) offer_link({link.url}, batch);
  }
  group_by_host(batch);
  return endorsing(sitemap.url, std::move(batch));
}

LinkBatch LinkFilter::listed_sitemaps(const std::vector<std::string>& urls, std::string_view parent,
                                      uint16_t depth) {
  LinkBatch batch{{.parent = std::string(parent), .depth = depth}};
  for (const std::string& url : urls) rules_.propose(url, Purpose::sitemap, batch);
  group_by_host(batch);
  return endorsing(parent, std::move(batch));
}

}  // namespace weft
