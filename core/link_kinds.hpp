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

}  // namespace weft
