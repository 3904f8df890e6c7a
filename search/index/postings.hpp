#pragma once

#include "search/index/link_analysis.hpp"

namespace weft::search {

// Makes the full-text tables agree with `wanted`, which is by node, touching only the pages that differ.
void update_postings(Sqlite& database, const Crawls& crawls, const std::vector<Entry>& wanted,
                     const OnProgress& on_progress);

// The marker word that stands for a whole title in the NAME_heads tables.
std::string title_marker(TitleKey title);

}  // namespace weft::search
