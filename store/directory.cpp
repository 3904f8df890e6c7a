#include "store/directory.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <charconv>

#include "core/error.hpp"
#include "core/text.hpp"
#include "store/db/state_seal.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view format_prefix = "weft crawl format ";

std::string format_line(int version) { return fmt::format("{}{}\n", format_prefix, version); }

// The writer's lock is an open file description lock, because a reader can test one without taking it, and
// the system releases it when its process dies.
struct flock whole_file() {
  struct flock range {};
  range.l_type = F_WRLCK;
  return range;
}

}  // namespace

std::vector<fs::path> CrawlDirectory::contents() const {
  return {settings(),
          public_settings(),
          state(),
          fs::path(state()) += "-lock",
          state_seal::path_for(state()),
          records(),
          queue(),
          inbox(),
          blocked(),
          pauses(),
          activity(),
          warc(),
          root_ / "search"};
}

bool CrawlDirectory::holds_crawl() const { return fs::is_regular_file(format()); }

bool CrawlDirectory::holds_remains() const {
  return holds_crawl() || fs::exists(state()) || fs::exists(records() / "000000.log");
}

void CrawlDirectory::check_format() const {
  if (!holds_crawl()) {
    if (fs::exists(unfinished_mark())) {
      throw UsageError(root_.string() + " was interrupted before its crawl began: run `weft crawl` again");
    }
    if (holds_remains()) throw_damaged(format(), "it is missing");
    if (!root_.empty() && CrawlDirectory(root_ / "0").holds_crawl()) {
      throw UsageError(fmt::format("{} holds no crawl, but shards: they are {} and so on", root_.string(),
                                   (root_ / "0").string()));
    }
    throw UsageError(root_.string() + (fs::exists(root_) ? " holds no crawl" : " does not exist"));
  }
  const std::string text = File(format(), O_RDONLY).read_all();
  int version = 0;
  if (text.starts_with(format_prefix)) {
    std::from_chars(text.data() + format_prefix.size(), text.data() + text.size(), version);
  }
  if (version < 1) throw_damaged(format(), "it names no format version");
  if (version > format_version) {
    throw Error(fmt::format("{} names format version {}, from a newer Weft; this one reads up to version {}",
                            format().string(), version, format_version));
  }
}

void CrawlDirectory::set_format(int version) const { replace_file(format(), format_line(version)); }

void CrawlDirectory::refuse_overwrite() const {
  if (holds_crawl()) {
    throw UsageError(
        fmt::format("{} already holds a crawl. Go on with `weft resume {}`, or choose another with -o",
                    root_.string(), shell_quoted(root_.string())));
  }
  if (fs::exists(unfinished_mark())) return;
  std::vector<fs::path> ours = contents();
  ours.push_back(format());
  for (const fs::path& path : ours) {
    if (fs::exists(path))
      throw UsageError(path.string() + " is in the way; choose another directory with -o");
  }
}

File CrawlDirectory::create(const std::function<void()>& fill) const {
  if (root_.empty()) throw UsageError("the name of the crawl's directory is empty");
  if (fs::exists(root_) && !fs::is_directory(root_)) throw UsageError(root_.string() + " is not a directory");
  refuse_overwrite();
  make_directory(root_);
  File held = lock();
  refuse_overwrite();  // Another process may have got here first.

  const File mark(unfinished_mark(), O_WRONLY | O_CREAT);
  mark.write_at(0, format_line(format_version));
  mark.sync();
  sync_directory(root_);
  for (const fs::path& leftover : contents()) fs::remove_all(leftover);
  fill();
  sync_directory(root_);
  if (::rename(mark.path().c_str(), format().c_str()) != 0) throw_file_error("create", format(), errno);
  sync_directory(root_);
  return held;
}

void CrawlDirectory::discard() const {
  fs::rename(format(), unfinished_mark());
  for (const fs::path& path : contents()) fs::remove_all(path);
  fs::remove(unfinished_mark());
  fs::remove(lock_file());
  std::error_code holds_other_files;
  fs::remove(root_, holds_other_files);
}

File CrawlDirectory::lock() const {
  File file(lock_file(), O_RDWR | O_CREAT);
  struct flock range = whole_file();
  if (::fcntl(file.descriptor(), F_OFD_SETLK, &range) == 0) return file;
  if (errno != EAGAIN && errno != EACCES) throw_file_error("lock", file.path(), errno);
  throw Error(root_.string() + " is in use: another weft process is already running this crawl");
}

bool CrawlDirectory::locked() const {
  if (!fs::exists(lock_file())) return false;
  struct flock range = whole_file();
  return ::fcntl(File(lock_file(), O_RDONLY).descriptor(), F_OFD_GETLK, &range) == 0 &&
         range.l_type != F_UNLCK;
}

// The time is only a hint, so a failure to set it must not stop a crawl.
void CrawlDirectory::note_run_beginning() const { ::utimensat(AT_FDCWD, lock_file().c_str(), nullptr, 0); }

WallTime CrawlDirectory::run_began() const {
  std::error_code missing;
  const fs::file_time_type changed = fs::last_write_time(lock_file(), missing);
  if (missing) return {};
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::file_clock::to_sys(changed));
}

}  // namespace weft
