#pragma once

#include "core/buffer.hpp"
#include "store/io/background_thread.hpp"
#include "store/io/file.hpp"

namespace weft {

// A file that only grows, and whose true length is the one that the last commit recorded.
class AppendFile {
 public:
  // Makes the file, or cuts it back to `committed_bytes`. Throws Error if it is shorter than that.
  AppendFile(const std::filesystem::path& path, uint64_t committed_bytes);
  AppendFile(const AppendFile&) = delete;

  uint64_t size() const { return written_ + unwritten_.size(); }
  // Buffers the bytes; the caller chooses when to flush.
  void append(std::string_view bytes) { unwritten_.append(bytes); }
  size_t buffered_bytes() const { return unwritten_.size(); }

  // The bytes from `offset` on if they are still in memory, and nothing otherwise. They end with what one
  // flush took or will take, and are valid until the next call that is not const.
  std::string_view buffered_from(uint64_t offset) const;

  // Hands what is buffered to the system.
  void flush();
  // The same, on another thread. Filling the page cache is a good part of what storing a page costs. Any
  // error is thrown by every later flush and sync.
  void flush_in_background();
  // Makes all that was appended durable, so that size() can be committed.
  void sync();

 private:
  void write(uint64_t offset, std::string_view bytes);
  void await_background();

  File file_;
  Buffer unwritten_;
  Buffer in_background_;  // The bytes just before `written_`, while they may not have reached the file.
  uint64_t written_;
  uint64_t synced_;
  std::shared_future<void> background_;
  // It starts at the first need. It comes last, so that it ends before the rest is destroyed.
  std::optional<BackgroundThread> thread_;
};

}  // namespace weft
