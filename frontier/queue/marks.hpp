#pragma once

#include "core/wire.hpp"
#include "store/seen/fingerprint.hpp"

namespace weft {

// The kinds of fact that the seen-set keeps beside URLs and counters. Each number goes into its keys,
// so it never changes.
enum class Mark : uint8_t {
  pattern,           // What a URL pattern has yielded.
  content,           // A page with this digest has been seen.
  indexable,         // The host has a page that it lets search engines have.
  lead,              // This is 1 for a barren page until it has led to a worthwhile one.
  outline,           // How many requests have gone to URLs of this outline.
  cut,               // How many URLs were cut for this pattern.
  gate,              // When this URL last set a cookie and sent the visitor on.
  gate_waiters,      // How many redirects wait for this URL's result.
  gate_waiter,       // The record of one of them.
  canonical,         // A hash of the title of the last page that named this URL as its canonical one.
  lastmod,           // The latest date that sitemaps give for this URL.
  dates_read,        // This sitemap's dates have been taken in.
  dates_pass,        // The last recrawl that read dates of the host's pages.
  announcements,     // How many changes at the host its sitemaps have announced, and missed.
  extraction,        // The Extraction of this URL's current record.
  extraction_count,  // One of the ExtractionCounts.
  item,              // A page has given an item with this hash.
  embedded,          // A page has named this URL as one of its parts.
};

// A host's marks lie beside its URLs on disk.
inline Fingerprint mark_key(HostId host, Mark mark, std::string_view subject) {
  const Hash128 own = hash128(subject, host ^ static_cast<uint64_t>(mark));
  return {host >> 32 << 32 | (own.high & UINT32_MAX), own.low};
}

inline Fingerprint content_key(HostId host, uint64_t digest) {
  return mark_key(host, Mark::content, wire::bytes_of(digest));
}
inline Fingerprint indexable_key(HostId host) { return mark_key(host, Mark::indexable, {}); }

}  // namespace weft
