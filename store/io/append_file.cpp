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
  const uint64_t first = written_ - in_background_.size();
  if (offset < first || offset >= size()) return {};
  return offset < written_ ? in_background_.view().substr(offset - first)
                           : unwritten_.view().substr(offset - written_);
}

void AppendFile::write(uint64_t offset, std::string_view bytes) {
  file_.write_at(offset, bytes);
  // Only a hint: writing back early keeps the next sync short. Any error is reported by that sync.
  ::sync_file_range(file_.descriptor(), static_cast<off_t>(offset), static_cast<off_t>(bytes.size()),
                    SYNC_FILE_RANGE_WRITE);
}

void AppendFile::await_background() {
  if (background_.valid()) background_.get();
  in_background_.clear();
}

void AppendFile::flush() {
  await_background();
  if (unwritten_.empty()) return;
  write(written_, unwritten_.view());
  written_ += unwritten_.size();
  unwritten_.clear();
}

void AppendFile::flush_in_background() {
  await_background();
  if (!thread_) thread_.emplace("log");
  in_background_.swap(unwritten_);
  background_ = thread_->run([this, offset = written_] { write(offset, in_background_.view()); });
  written_ += in_background_.size();
}

void AppendFile::sync() {
  flush();
  if (synced_ == written_) return;
  file_.sync();
  synced_ = written_;
}

}  // namespace weft
