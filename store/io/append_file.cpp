#include "store/io/append_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>

namespace weft {

AppendFile::AppendFile(const std::filesystem::path& path, uint64_t committed_bytes)
    : file_(path, O_WRONLY | (committed_bytes == 0 ? O_CREAT : 0)),
      written_(committed_bytes),
      synced_(committed_bytes) {
  const uint64_t found = file_.size();
  if (found < committed_bytes) {
    throw_damaged(path, fmt::format("it is cut short, to {} of its {} bytes", found, committed_bytes));
  }
  if (found > committed_bytes) file_.truncate(committed_bytes);
  if (committed_bytes == 0) sync_directory(path.parent_path());
}

std::string_view AppendFile::buffered_from(uint64_t offset) const {
  return offset < written_ || offset >= size() ? std::string_view()
                                               : unwritten_.view().substr(offset - written_);
}

void AppendFile::flush() {
  if (unwritten_.empty()) return;
  file_.write_at(written_, unwritten_.view());
  // Only a hint: writing back early keeps the next sync short. Any error is reported by that sync.
  ::sync_file_range(file_.descriptor(), static_cast<off_t>(written_), static_cast<off_t>(unwritten_.size()),
                    SYNC_FILE_RANGE_WRITE);
  written_ += unwritten_.size();
  unwritten_.clear();
}

void AppendFile::sync() {
  flush();
  if (synced_ == written_) return;
  file_.sync();
  synced_ = written_;
}

}  // namespace weft
