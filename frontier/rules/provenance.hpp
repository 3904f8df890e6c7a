#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/requisite.hpp"
#include "frontier/rules/extraction.hpp"
#include "frontier/rules/repeated_pages.hpp"
#include "parser/body_kind.hpp"

namespace weft {

// What the crawl kept from the last fetch of a URL. A refetch is compared with it, and sends its validators.
struct PreviousFetch {
  std::string etag;
  std::string last_modified;
  std::string archive_digest;
  WallTime archived_at;
  uint64_t digest = 0;  // A hash of the body, of the redirect's target, or else of the validators.
  bool good = false;    // The fetch gave a page or a redirect, and did not fail.
  bool hashed = false;  // The body was downloaded, so `digest` is its hash.
  bool noindex = false;
  bool requisites_sought = false;
  bool text_dropped = false;                    // The page had text, which store.text kept out of the record.
  Change if_still_failing = Change::unchanged;  // See change_if_still_failing().
  // For an HTML page, a hash of its title, text, meta tags and links. Otherwise 0.
  uint64_t content_digest = 0;
  bool rendered = false;
  BodyKind body_kind = BodyKind::other;
  bool lacks_link_details = false;  // It is an HTML page that was read without scope.check_links.
  Extraction extraction;            // The record does not hold this, so HostQueues fills it in.
  bool operator==(const PreviousFetch&) const = default;
};

// How the crawl reached some URLs. The links that were found together share one.
struct Provenance {
  std::string parent;           // The page that linked or redirected to them. A seed has none.
  uint16_t depth = 0;           // Seeds, and what they redirect to, have depth 0.
  bool scheme_guessed = false;  // See Seed.

  // A hash of each URL in the chain of redirects that led here, in order.
  std::vector<uint32_t> redirects;
  // That chain has set a cookie, so a URL that comes twice in it may answer differently the second time.
  bool fresh_cookies = false;

  RepeatedPages repeated;

  std::optional<PreviousFetch> previous;  // Set when a stored page is fetched again.

  bool parent_is_barren = false;  // The parent gave nothing worth having: see PatternYield.
  bool listed_in_sitemap = false;
  // No link names the URL: it is where sitemaps usually are, or a decoy. It gets no record if it is missing.
  bool url_guessed = false;
  Embedding embedding;

  // The depth by which a host's URLs are put in order. The parts of a page go before other pages, so that the
  // page is whole, and of one moment, whenever the crawl stops.
  uint16_t depth_in_queue() const { return embedding.is_near_its_page() ? 0 : depth; }
  bool operator==(const Provenance&) const = default;
};

}  // namespace weft
