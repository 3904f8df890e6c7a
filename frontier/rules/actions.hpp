#pragma once

#include "core/records.hpp"
#include "frontier/rules/link_batch.hpp"

// Finds the links that would change a site if they were followed: logout, delete, add to cart and the like.
// A verb alone is no evidence, since articles are written about deleting. It has to stand where a command
// stands. With `logged_in`, a mistake can do real harm, so weaker evidence is enough.
namespace weft {

// Judges a URL by itself. `parent` is the page that links or redirects to it.
std::optional<Veto> find_action_in_url(UrlView url, std::string_view parent, bool logged_in);

// Judges a link by its label and its attributes.
std::optional<Veto> find_action_in_link(const Link& link, bool logged_in);

// Whether the link is one that a site shows to a visitor who is logged in, for logging out.
bool is_logout_link(const Link& link);

}  // namespace weft
