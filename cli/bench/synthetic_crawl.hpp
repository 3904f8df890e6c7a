#pragma once

#include "cli/temporary_directory.hpp"
#include "engine/config/config.hpp"
#include "synthetic/web.hpp"

namespace weft::cli {

// A synthetic web, and what a crawl needs in order to reach it.
class SyntheticCrawl {
 public:
  explicit SyntheticCrawl(const synthetic::WebOptions& options);
  SyntheticCrawl(const SyntheticCrawl&) = delete;

  const synthetic::Web& web() const { return web_; }

  // Returns a config whose seeds are all the front pages. If `output` is empty, the crawl goes into a
  // temporary directory that is removed with this object.
  Config config(const std::filesystem::path& output, const std::vector<std::string>& overrides) const;

  // Throws Error unless the server was asked for every page once and for nothing that robots.txt forbids,
  // and the crawl holds one whole record of each.
  void verify(const std::filesystem::path& output) const;

 private:
  synthetic::Web web_;
  TemporaryDirectory scratch_;
};

}  // namespace weft::cli
