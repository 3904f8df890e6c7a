#pragma once

#include "core/settings.hpp"
#include "store/crawl_store.hpp"
#include "store/warc/recorder.hpp"

namespace weft::warc {

// Writes a crawl's WARC files, on the writer's thread. The length of the open file is committed with the
// records, and opening the archive cuts the file back to that length. A file is closed when it is full or a
// run ends. It then gets its sorted index and is never touched again, so the user may move it away.
class Archive {
 public:
  Archive(CrawlStore& store, const Settings& settings);

  void append(const Capture& capture);
  void close_file();

  // Syncs the open file, and puts its length in the store's transaction.
  void before_commit();
  // Writes the sorted indexes of the files that the commit closed.
  void after_commit();

 private:
  struct OpenFile {
    OpenFile(const std::filesystem::path& warc_path, uint64_t warc_bytes,
             const std::filesystem::path& index_path, uint64_t index_bytes)
        : warc(warc_path, warc_bytes), index(index_path, index_bytes) {}

    AppendFile warc;
    AppendFile index;  // Its lines stay in the order of arrival until the file is closed.
  };

  std::filesystem::path path_of(uint64_t file, std::string_view suffix) const;
  void open_file(uint64_t warc_bytes, uint64_t index_bytes);
  void start_file();

  CrawlStore& store_;
  const Settings& settings_;
  uint64_t file_ = 0;             // The number of the file that is open, or that will be opened next.
  uint64_t first_unindexed_ = 0;  // The closed files from this one on still need their sorted index.
  std::optional<OpenFile> open_;
};

}  // namespace weft::warc
