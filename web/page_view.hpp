#pragma once

#include "search/index.hpp"

namespace weft::web {

// The answer to /api/page for a canonical URL. Returns nothing if the crawl has no record of it.
std::optional<std::string> page_view(search::Index& index, std::string_view url);

}  // namespace weft::web
