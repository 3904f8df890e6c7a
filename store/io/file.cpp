#include "store/io/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "store/io/damage.hpp"

namespace weft {

namespace fs = std::filesystem;

namespace {

// Whether a crawl is damaged if it lacks this file.
bool is_needed_by_crawl(const fs::path& file) {
  const fs::path folder = file.parent_path().filename();
  const fs::path name = file.filename();
  return name == "state.mdb" || name == "settings.toml" ||
         (name.extension() == ".log" && (folder == "records" || folder == "queue")) ||
         (name.string().starts_with("weft-") && folder == "warc");
}

}  // namespace

void throw_file_error(std::string_view action, const fs::path& file, int error) {
  if (is_needed_by_crawl(file)) {
    if (action == "open" && error == ENOENT) throw_damaged(file, "it is missing");
    if (action == "read" && error == EIO) throw_damaged(file, "the disk can't read part of it");
  }
  const bool full = error == ENOSPC || error == EDQUOT;
  throw Error(fmt::format("can't {} {}: {}{}", action, file.string(), std::generic_category().message(error),
                          full ? ". The disk is full; nothing is lost, so make room and resume" : ""));
}

void throw_damaged(const fs::path& file, std::string_view how) {
  throw DamageError({file, std::string(how)});
}

File::File(fs::path path, int flags, int mode)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, mode)) {
  if (descriptor_ < 0) throw_file_error("open", path_, errno);
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::duplicate() const {
  File copy;
  copy.path_ = path_;
  copy.descriptor_ = ::fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
  if (copy.descriptor_ < 0) throw_file_error("open", path_, errno);
  return copy;
}

uint64_t File::size() const {
  struct stat facts {};
  if (::fstat(descriptor_, &facts) != 0) throw_file_error("examine", path_, errno);
  return facts.st_size;
}

size_t File::read_at(uint64_t offset, char* bytes, size_t count) const {
  size_t done = 0;
  while (done < count) {
    const ssize_t got = TEMP_FAILURE_RETRY(
        ::pread(descriptor_, bytes + done, count - done, static_cast<off_t>(offset + done)));
    if (got < 0) throw_file_error("read", path_, errno);
    if (got == 0) break;
    done += got;
  }
  return done;
}

std::string File::read_all() const {
  std::string bytes(size(), '\0');
  bytes.resize(read_at(0, bytes.data(), bytes.size()));
  return bytes;
}

void File::write_at(uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t put =
        TEMP_FAILURE_RETRY(::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)));
    if (put < 0) throw_file_error("write", path_, errno);
    bytes.remove_prefix(put);
    offset += put;
  }
}

void File::truncate(uint64_t size) const {
  if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) throw_file_error("resize", path_, errno);
}

void File::sync() const {
  if (::fdatasync(descriptor_) != 0) throw_file_error("sync", path_, errno);
}

void sync_directory(const fs::path& directory) {
  const File opened(directory, O_RDONLY | O_DIRECTORY);
  if (::fsync(opened.descriptor()) != 0) throw_file_error("sync", directory, errno);
}

void make_directory(const fs::path& directory) {
  if (const fs::path parent = directory.parent_path(); !parent.empty() && !fs::exists(parent))
    make_directory(parent);
  std::error_code error;
  fs::create_directory(directory, error);
  if (error) throw_file_error("create", directory, error.value());
  sync_directory(directory / "..");
}

fs::path make_temporary_directory(std::string_view prefix) {
  std::string path = fs::temp_directory_path() / fmt::format("{}-XXXXXX", prefix);
  if (::mkdtemp(path.data()) == nullptr) throw_file_error("create", path, errno);
  return path;
}

bool may_read(const fs::path& path) { return ::faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) == 0; }
bool may_write(const fs::path& path) { return ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0; }

void refuse_overwrite(const std::filesystem::path& file) {
  if (exists(symlink_status(file)))
    throw UsageError(fmt::format("{} already exists; remove it or choose another name", file.string()));
}

bool remove_file(const fs::path& file) {
  std::error_code error;
  const bool removed = fs::remove(file, error);
  if (error) throw_file_error("remove", file, error.value());
  return removed;
}

void replace_file(const fs::path& file, std::string_view bytes, int mode) {
  const File draft(fs::path(file) += ".new", O_WRONLY | O_CREAT | O_TRUNC, mode);
  draft.write_at(0, bytes);
  draft.sync();
  if (::rename(draft.path().c_str(), file.c_str()) != 0) throw_file_error("replace", file, errno);
  sync_directory(fs::absolute(file).parent_path());
}

}  // namespace weft
