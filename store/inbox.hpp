#pragma once

#include <span>

#include "core/seed.hpp"
#include "store/directory.hpp"

// Seeds reach a crawl as files in its inbox, which any process may add to. The writer removes a file after
// the commit that queues its seeds.
//
// A file is a 64-bit checksum of the rest, then each seed's URL and whether its scheme was guessed. If it has
// tagged fields, an empty URL parts them from the seeds.
namespace weft::inbox {

void post(const CrawlDirectory& directory, std::span<const Seed> seeds);

// Oldest first.
std::vector<std::filesystem::path> waiting(const CrawlDirectory& directory);
std::vector<Seed> read(const std::filesystem::path& file);

}  // namespace weft::inbox
