#pragma once

#include "engine/wacz/capture_table.hpp"
#include "engine/wacz/package.hpp"
#include "store/export/selection.hpp"

namespace weft::wacz {

struct PageList {
  uint64_t listed = 0;
  uint64_t left_out = 0;  // Their bodies are not in the package.
  std::string main_url;   // The first of the pages that are nearest to a seed.
  WallTime main_date;
};

// Writes the `pages` folder, which lists each page that answered 2xx at its latest visit, with its title and
// text.
PageList write_page_list(Shards shards, CaptureTable& captures, Package& package);

}  // namespace weft::wacz
