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

}  // namespace weft
