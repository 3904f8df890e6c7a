#include "store/warc/archive.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "core/version.hpp"
#include "store/warc/archive_progress.hpp"
#include "store/warc/cdxj.hpp"

namespace weft::warc {
namespace {

namespace fs = std::filesystem;

// An index is sorted in memory when its file closes, and that must be quick enough to follow a Ctrl-C.
constexpr uint64_t most_index_bytes = 32 << 20;
constexpr size_t write_buffer_bytes = 1 << 20;

}  // namespace

Archive::Archive(CrawlStore& store, const Settings& settings) : store_(store), settings_(settings) {
  const Progress committed = Progress::decode(store.txn().get(Table::meta, meta_key::archive));
  file_ = first_unindexed_ = committed.file;
  if (committed.warc_bytes != 0) open_file(committed.warc_bytes, committed.index_bytes);
  const uint64_t first_uncommitted = open_ ? file_ + 1 : file_;
  uint64_t end = first_uncommitted;
  while (fs::exists(path_of(end, warc_suffix)) || fs::exists(path_of(end, unsorted_suffix))) ++end;
  // Remove uncommitted files from the last one down. The search above stops at the first gap in the
  // numbers, so a kill must not leave one.
  while (end-- > first_uncommitted) {
    for (const std::string_view suffix : {unsorted_suffix, warc_suffix}) remove_file(path_of(end, suffix));
  }
  while (first_unindexed_ > 0 && fs::exists(path_of(first_unindexed_ - 1, unsorted_suffix)))
    --first_unindexed_;
}

fs::path Archive::path_of(uint64_t file, std::string_view suffix) const {
  return store_.directory().warc() / file_stem(store_.crawl_id(), file).append(suffix);
}

void Archive::open_file(uint64_t warc_bytes, uint64_t index_bytes) {
  open_.emplace(path_of(file_, warc_suffix), warc_bytes, path_of(file_, unsorted_suffix), index_bytes);
}

void Archive::start_file() {
  make_directory(store_.directory().warc());
  open_file(0, 0);
  const PolitenessSettings& politeness = settings_.politeness;
  std::string fields = fmt::format("software: weft/{}\r\nformat: WARC File Format 1.1\r\nrobots: {}\r\n",
                                   version(), politeness.robots ? "obey" : "ignore");
  if (!politeness.contact.empty()) fields += fmt::format("operator: {}\r\n", politeness.contact);
  open_->warc.append(Recorder().warcinfo(path_of(file_, warc_suffix).filename().string(), fields).view());
}

void Archive::append(const Capture& capture) {
  if (!open_) start_file();
  open_->index.append(capture.index_entry);
  open_->index.append(cdxj::end_line(open_->warc.size(), capture.response_bytes,
                                     path_of(file_, warc_suffix).filename().string()));
  open_->warc.append(capture.members.view());
  if (open_->warc.buffered_bytes() >= write_buffer_bytes) open_->warc.flush_in_background();
  if (open_->warc.size() >= settings_.store.warc_size_bytes || open_->index.size() >= most_index_bytes)
    close_file();
}

void Archive::close_file() {
  if (!open_) return;
  open_->warc.sync();
  open_->index.sync();
  open_.reset();
  ++file_;
}

void Archive::before_commit() {
  Progress progress{file_};
  if (open_) {
    open_->warc.sync();
    open_->index.sync();
    progress = {file_, open_->warc.size(), open_->index.size()};
  }
  store_.txn().put(Table::meta, meta_key::archive, progress.encode());
}

void Archive::after_commit() {
  for (; first_unindexed_ < file_; ++first_unindexed_) {
    const fs::path unsorted = path_of(first_unindexed_, unsorted_suffix);
    replace_file(path_of(first_unindexed_, index_suffix), cdxj::sorted(File(unsorted, O_RDONLY).read_all()));
    remove_file(unsorted);
  }
}

}  // namespace weft::warc
