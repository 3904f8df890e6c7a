#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace weft {

// Throws Error: "can't ACTION FILE: REASON", with advice if the disk is full. If a file that a crawl needs is
// missing or unreadable, the error is a DamageError.
[[noreturn]] void throw_file_error(std::string_view action, const std::filesystem::path& file, int error);
// Throws DamageError.
[[noreturn]] void throw_damaged(const std::filesystem::path& file, std::string_view how);

// An open file. Every failure throws Error with the file's name.
class File {
 public:
  // `flags` and `mode` are those of open(2).
  File(std::filesystem::path path, int flags, int mode = 0666);
  File(File&& other) noexcept;
  ~File();

  // Another descriptor for the same open file. It shares any lock on the file.
  File duplicate() const;

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return descriptor_; }
  uint64_t size() const;

  // Returns fewer than `count` only at the end of the file.
  size_t read_at(uint64_t offset, char* bytes, size_t count) const;
  std::string read_all() const;

  void write_at(uint64_t offset, std::string_view bytes) const;
  void truncate(uint64_t size) const;
  void sync() const;

 private:
  File() = default;
  std::filesystem::path path_;
  int descriptor_ = -1;
};

// Makes the names in a directory durable.
void sync_directory(const std::filesystem::path& directory);

// Makes the directory and its parents if they are missing, and syncs their names.
void make_directory(const std::filesystem::path& directory);
// Makes a directory in the system's temporary folder that only its owner can read. Its name starts with
// `prefix`.
std::filesystem::path make_temporary_directory(std::string_view prefix);

// Whether the file or directory exists, and this process may read or write it.
bool may_read(const std::filesystem::path& path);
bool may_write(const std::filesystem::path& path);

// Throws UsageError if anything has this name.
void refuse_overwrite(const std::filesystem::path& file);

// Returns whether the file existed.
bool remove_file(const std::filesystem::path& file);

// After a crash, `file` holds either its old bytes or all of the new ones.
void replace_file(const std::filesystem::path& file, std::string_view bytes, int mode = 0666);

}  // namespace weft
