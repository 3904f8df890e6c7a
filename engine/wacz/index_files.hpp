#pragma once

#include "engine/wacz/capture_table.hpp"
#include "engine/wacz/package.hpp"

namespace weft::wacz {

// Writes the package's `indexes` folder, and returns the number of captures in it.
//
// index.cdx.gz has every line, in blocks that are compressed apart, and index.idx has the first key of each
// block. Its keys are pywb's. ReplayWeb.page picks a block by a key of its own, which differs for some URLs.
// The lines that it would miss so are repeated in extra.cdxj, which it reads whole and pywb ignores.
uint64_t write_index_files(CaptureTable& captures, Package& package);

}  // namespace weft::wacz
