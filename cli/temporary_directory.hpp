#pragma once

#include "store/io/file.hpp"

namespace weft::cli {

// A directory from make_temporary_directory(), which is removed with all that it holds.
class TemporaryDirectory {
 public:
  explicit TemporaryDirectory(std::string_view prefix) : path_(make_temporary_directory(prefix)) {}
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace weft::cli
