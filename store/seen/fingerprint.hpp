#pragma once

#include "core/records.hpp"
#include "core/url.hpp"

namespace weft {

// Stands for a host name wherever one is a key. A final dot names the same host, so it shares its delays.
using HostId = uint64_t;
inline HostId host_id(std::string_view host) {
  return hash64(host.substr(0, host.size() - host.ends_with('.')));
}

// Stands for a URL: 32 bits of its host, so that a host's URLs lie together on disk, and 96 bits of its own.
// Among ten billion URLs of one host, the chance of any collision is under one in a billion.
using Fingerprint = Hash128;

// Two spellings share a fingerprint only if RFC 3986 6.2.2 makes them equivalent: escapes in either letter
// case, and unreserved characters escaped or not. A sitemap is a different thing from a page at its URL.
Fingerprint fingerprint(UrlView url, Purpose purpose = Purpose::page);

// What is known of a URL that has been met, packed into the value under its fingerprint.
struct UrlState {
  uint64_t record = 0;  // The id of its current record; 0 until it has one.
  uint16_t depth = 0;   // The least at which it was met.
  uint8_t ticket = 0;   // Counts, modulo 64, the times that it was queued again; a queue entry must match.
  bool queued = false;
  bool doubted = false;  // It was kept out for a reason that need not hold when it is met again.

  uint64_t pack() const {
    return record << 24 | uint64_t{depth} << 8 | (ticket & 0x3FU) << 2 | static_cast<unsigned>(doubted) << 1 |
           static_cast<unsigned>(queued);
  }
  static UrlState unpack(uint64_t bits) {
    return {bits >> 24, static_cast<uint16_t>(bits >> 8), static_cast<uint8_t>(bits >> 2 & 0x3F),
            (bits & 1) != 0, (bits & 2) != 0};
  }
};

}  // namespace weft
