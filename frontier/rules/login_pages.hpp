#pragma once

#include "core/records.hpp"
#include "core/url.hpp"

// How to know the page at which a site asks its visitors to log in.
namespace weft {

bool is_login_page(UrlView url);
// As in "Log in" and "Sign in / Register".
bool is_login_link(const Link& link);
bool has_password_field(std::string_view html);
// Whether the page is a redirect that sends the visitor to log in.
bool redirects_to_login(const Page& page);

}  // namespace weft
