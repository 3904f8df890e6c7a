#pragma once

#include <filesystem>

namespace weft {

// Marks this thread as reading a mapped file. LMDB follows whatever its pages say, so a damaged page can end
// in a bad address or a failed assertion, and a disk that can't read one raises SIGBUS.
class FaultGuard {
 public:
  explicit FaultGuard(const std::filesystem::path& file);
  FaultGuard(const FaultGuard&) = delete;
  ~FaultGuard();

  // From now on such a signal under a guard ends the process with status 1 and the file's name; anywhere else
  // it does what it did before. For main() to call, since a library must leave its host's signals alone.
  static void name_faults();

 private:
  const char* outer_;
};

}  // namespace weft
