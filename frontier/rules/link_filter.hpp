#pragma once

#include "frontier/rules/crawl_rules.hpp"
#include "frontier/rules/endorsements.hpp"
#include "frontier/rules/known_urls.hpp"
#include "store/record.hpp"

namespace weft {

// Picks from a page the URLs to offer to the crawl. Most links of a page were also on the pages before it, so
// the filter remembers the links that it has passed on and drops them next time. Each thread owns one.
class LinkFilter {
 public:
  explicit LinkFilter(const CrawlRules& rules, const KnownUrls* known = nullptr);

  // For a page that has just been fetched. `provenance` is how the page itself was reached, and `set_cookies`
  // is what brings_cookies() says of its response.
  std::vector<LinkBatch> links_of_page(const Page& page, const Provenance& provenance, bool set_cookies);
  // For a record, which does not say how its page was reached. A refresh is taken as an ordinary link, so
  // that a chain of refreshes that was cut for its length does not start again.
  std::vector<LinkBatch> links_of_stored_page(const Page& page, RecordKind kind);
  // The requisites and then the links in the page's content, whatever its outcome.
  std::vector<LinkBatch> ordinary_links(const Page& page, const Provenance& provenance);
  LinkBatch listed_pages(const Page& sitemap);
  LinkBatch listed_sitemaps(const std::vector<std::string>& urls, std::string_view parent, uint16_t depth);

 private:
  // A slot of the cache. It holds most of a URL's hash, and in 16 bits the depth at which it was passed on.
  struct Recent {
    uint64_t low = 0;
    uint64_t high_and_depth = 0;
  };

  struct HashedUrl {
    std::string_view url;
    Hash128 hash = hash128(url);
  };

  std::optional<LinkBatch> follow_refresh(const Page& page, const Provenance& provenance,
                                          bool set_cookies) const;
  bool is_lost_as_a_link(std::string_view url, const Page& page) const;

  LinkBatch follow_redirect(const Page& page, const Provenance& provenance, bool set_cookies) const;
  LinkBatch endorsing(std::string_view source, LinkBatch batch);
  std::optional<Veto> find_action(const Link& link) const;
  void judge_link(const Link& link, bool nofollow, Candidate& candidate) const;
  void offer_link(const HashedUrl& link, LinkBatch& batch, const Link* source = nullptr,
                  bool nofollow = false);
  void offer_links(const Page& page, LinkBatch& batch);
  std::vector<LinkBatch> offer_parts(const Page& page, const Provenance& of_links);
  void offer(const HashedUrl& link, Purpose purpose, LinkBatch& batch, const Link* source = nullptr,
             bool nofollow = false);
  Recent& slot_of(const Hash128& hash) { return recent_[(hash.high & 0xFFFF) % recent_.size()]; }
  bool is_recent(const Hash128& hash, uint16_t depth);
  void remember(const Hash128& hash, uint16_t depth);

  const CrawlRules& rules_;
  const KnownUrls* known_;
  const bool keeps_ranks_;
  EndorsementFinder endorsements_;
  std::vector<Recent> recent_;
  std::vector<std::pair<HashedUrl, const Link*>> followed_;
};

}  // namespace weft
