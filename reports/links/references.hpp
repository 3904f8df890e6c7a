#pragma once

#include <functional>

#include "store/record.hpp"

namespace weft::reports {

// One place where a record names a URL. It borrows from the record.
struct Reference {
  std::string_view url;
  std::string_view fragment;  // Without its "#". It is empty for any but a link that a visitor follows.
  std::string_view tag;
  std::string_view text;
  // Whether a full check would ask for it. A link element may name an API or a vocabulary instead.
  bool needs_check = true;
};

// Visits the links, images, media and requisites of a page, or the pages of a sitemap.
void for_each_reference(const Record& record, const std::function<void(const Reference&)>& visit);

}  // namespace weft::reports
