#pragma once

#include "core/buffer.hpp"
#include "store/io/file.hpp"

namespace weft {

// A file that only grows, and whose true length is the one that the last commit recorded.
class AppendFile {
 public:
  // Makes the file, or cuts it back to `committed_bytes`. Throws Error if it is shorter than that.
  AppendFile(const std::filesystem::path& path, uint64_t committed_bytes);

  uint64_t size() const { return written_ + unwritten_.size(); }
  // Buffers the bytes; the caller chooses when to flush.
  void append(std::string_view bytes) { unwritten_.append(bytes); }
  size_t buffered_bytes() const { return unwritten_.size(); }

  // The bytes from `offset` on if they are still in memory, and nothing otherwise. Valid until the next
  // append.
  std::string_view buffered_from(uint64_t offset) const;

  // Hands what is buffered to the system.
  void flush();
  // Makes all that was appended durable, so that size() can be committed.
  void sync();

 private:
  File file_;
  Buffer unwritten_;
  uint64_t written_;
  uint64_t synced_;
};

}  // namespace weft
