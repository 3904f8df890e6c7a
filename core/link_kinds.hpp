#pragma once

#include "core/ascii.hpp"
#include "core/records.hpp"

namespace weft {

// Whether a visitor can take the link to another page. Of link elements, only "next" and "prev" count.
constexpr bool is_navigation(const Link& link) {
  return link.tag != LinkTag::link || ascii::has_token(link.rel, "next") ||
         ascii::has_token(link.rel, "prev");
}

// Whether the link names a page for a crawler to follow, and not a style sheet, an icon or the like.
constexpr bool leads_to_page(const Link& link) {
  return is_navigation(link) || link.cue == LinkCue::translation || ascii::has_token(link.rel, "canonical");
}

// Whether a link element names a file of the kind that a browser or a visitor may ask for, such as a feed.
// The others name a server to connect to, an API or a vocabulary, where a plain request may rightly fail.
constexpr bool names_related_file(const Link& link) {
  const auto kinds = {"alternate", "amphtml", "author", "help", "license", "manifest", "prefetch", "search"};
  return link.tag == LinkTag::link &&
         std::ranges::any_of(kinds, [&](const char* kind) { return ascii::has_token(link.rel, kind); });
}

}  // namespace weft
