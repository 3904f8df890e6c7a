#pragma once

#include <string_view>

#include "core/settings.hpp"

// Questions about a canonical host, as UrlView::host() gives it. Every view returned borrows from `host`.
namespace weft {

bool is_ip_literal(std::string_view host);

std::string_view without_trailing_dot(std::string_view host);

// "www.a.test" gives "a.test", but "www.co.uk" stays, since "co.uk" is a public suffix.
std::string_view without_www(std::string_view host);

// By the Public Suffix List: "a.b.co.uk" gives "b.co.uk". An IP literal or a public suffix gives itself.
// A trailing dot is dropped. Safe from any thread.
std::string_view registrable_domain(std::string_view host);

// What a walk counts as one domain: the registrable domain, or the host without its "www.".
std::string_view walk_domain(std::string_view host, WalkGroup group);

bool is_public_suffix(std::string_view host);

// A digest of the Public Suffix List in use.
std::string_view suffix_list_version();

// Whether `host` is `domain` or a subdomain of it.
bool is_within(std::string_view host, std::string_view domain);

}  // namespace weft
