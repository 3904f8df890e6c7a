#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace weft::net {

// Tells when a file has to be read again. Each check is one stat(), which follows symbolic links, so it
// notices a file that is edited, replaced, removed or linked to another.
class WatchedFile {
 public:
  explicit WatchedFile(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }

  // True on the first call, and then whenever the file differs from what the last call saw. Call it before
  // reading, so that a change made during the read is noticed next time.
  bool take_change();

 private:
  using Stamp = std::array<int64_t, 5>;  // All zeros for a missing file.

  std::filesystem::path path_;
  std::optional<Stamp> seen_;
};

}  // namespace weft::net
