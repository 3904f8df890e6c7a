#pragma once

#include <gtest/gtest.h>

#include "tests/support/paths.hpp"
#include "tests/support/weft.hpp"

namespace weft::test {

// A crawl's archive as `weft export --wacz` writes it, unpacked by another program.
class WaczFile {
 public:
  struct IndexLine {
    std::string key;
    std::string time;
    Row fields;
  };

  // Expects the export to end with `exit_status`, and checks the ZIP file and every digest in it.
  explicit WaczFile(Strings directories, int exit_status = 0);

  const std::string& messages() const { return messages_; }
  bool has(const std::string& path) const { return exists(unpacked_ / path); }
  std::string read(const std::string& path) const { return read_file(unpacked_ / path); }
  Rows pages() const;
  // It checks that the lines are in order, in the blocks that index.idx lists.
  std::vector<IndexLine> index() const;
  // The WARC record that a line leads to.
  std::string record_at(const IndexLine& line) const;

  // Shows pages in ReplayWeb.page, and gives the results as replay.js does. Each visit has a `url`, and is at
  // that page's time in the page list unless it has a `ts`.
  Rows replay(Rows visits) const;

 private:
  void check_digests() const;

  TempDir folder_;
  std::filesystem::path file_ = folder_ / "crawl.wacz";
  std::filesystem::path unpacked_ = folder_ / "unpacked";
  std::string messages_;
};

}  // namespace weft::test
