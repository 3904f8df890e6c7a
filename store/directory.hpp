#pragma once

#include <functional>
#include <vector>

#include "core/time.hpp"
#include "store/io/file.hpp"

namespace weft {

// The version that this release writes. Raising it needs a step in store/migration.hpp.
inline constexpr int format_version = 2;

// The names inside a crawl directory, and who may write there: see docs/format.md.
class CrawlDirectory {
 public:
  explicit CrawlDirectory(std::filesystem::path root) : root_(std::move(root)) {}

  const std::filesystem::path& root() const { return root_; }
  std::filesystem::path settings() const { return root_ / "settings.toml"; }
  std::filesystem::path public_settings() const { return root_ / "settings-public.toml"; }
  std::filesystem::path state() const { return root_ / "state.mdb"; }
  std::filesystem::path records() const { return root_ / "records"; }
  std::filesystem::path queue() const { return root_ / "queue"; }
  std::filesystem::path inbox() const { return root_ / "inbox"; }
  std::filesystem::path blocked() const { return root_ / "blocked"; }
  std::filesystem::path pauses() const { return root_ / "pauses"; }
  std::filesystem::path activity() const { return root_ / "activity.json"; }
  std::filesystem::path warc() const { return root_ / "warc"; }

  bool holds_crawl() const;
  // Like holds_crawl(), but also true of a crawl that has lost its `format` file.
  bool holds_remains() const;
  // Throws UsageError if there is no crawl here, and Error if this release can't read its format.
  void check_format() const;

  // Durably replaces the version that the `format` file names. Only the holder of the lock may call this.
  void set_format(int version) const;

  // Makes a crawl here, and returns its writer's lock. `fill` writes the files that it starts with; the
  // directory counts as a crawl only once they are all durable. Throws UsageError rather than overwrite.
  File create(const std::function<void()>& fill) const;

  // Undoes create(). Only the holder of the lock may call this.
  void discard() const;

  // Takes the writer's lock, which lasts while the returned file is open. Throws Error if another writer has
  // it.
  File lock() const;
  bool locked() const;

  // The lock file's time of change says when the latest run began. Only the holder of the lock may set it.
  void note_run_beginning() const;
  WallTime run_began() const;

 private:
  std::filesystem::path format() const { return root_ / "format"; }
  std::filesystem::path unfinished_mark() const { return root_ / "format.unfinished"; }
  std::filesystem::path lock_file() const { return root_ / "writer.lock"; }
  std::vector<std::filesystem::path> contents() const;
  void refuse_overwrite() const;

  std::filesystem::path root_;
};

}  // namespace weft
