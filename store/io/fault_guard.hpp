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

  // Installs signal handlers. A fault under a guard then prints the file's name and exits with status 1; a
  // fault anywhere else does what it did before. Only main() calls this, because a library must not take over
  // the signals of the program that uses it.
  static void name_faults();

 private:
  const char* outer_;
};

}  // namespace weft
