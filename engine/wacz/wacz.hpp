#pragma once

#include "store/export/selection.hpp"

namespace weft::wacz {

struct Contents {
  uint64_t pages = 0;
  uint64_t captures = 0;
  uint64_t pages_left_out =
      0;  // They were fetched without an archive, or their WARC files are gone or damaged.
};

// Writes the committed archives of a crawl's shards as one WACZ 1.1.1 file, in level memory. The file appears
// only once it is whole. Throws UsageError if it exists, or if there is no archive. Damage is passed over,
// and told to the process's listener.
Contents write(Shards shards, const std::filesystem::path& file);

}  // namespace weft::wacz
