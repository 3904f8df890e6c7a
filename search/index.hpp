#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "core/error.hpp"
#include "search/results.hpp"
#include "store/crawl_reader.hpp"

namespace weft::search {

struct Progress {
  std::string_view step;  // A literal, such as "Reading records".
  uint64_t done = 0;
  uint64_t total = 0;
};

// Called often, on any one thread. It may throw to abandon the update, which later goes on from there.
using OnProgress = std::function<void(const Progress&)>;

// The index can't be read. Nothing is lost: Index::rebuild() cures it.
class DamagedIndex : public Error {
 public:
  using Error::Error;
};

// The search index of one crawl, or of the shards of one, kept in DIR/search/, or in the user's cache
// directory if they may not write there. It is derived from the record log, and any number of processes may
// search and update it at once. Each object belongs to one thread at a time.
class Index {
 public:
  // Throws UsageError if a directory holds no crawl.
  explicit Index(const std::vector<std::filesystem::path>& directories);
  ~Index();

  // Indexes the records written since the last update; starts afresh if the index is stale or damaged.
  // Waits for another process that is updating. Runs at low priority beside a running crawl.
  void update(const OnProgress& on_progress = {});
  void rebuild(const OnProgress& on_progress = {});

  // These answer from what has been indexed so far, and may throw DamagedIndex.
  Coverage coverage();
  Results search(const Request& request);
  Inlinks links_to(std::string_view url, size_t offset = 0, size_t limit = 50);

  // The readers see the records that there were at the last call of any other method.
  const std::vector<CrawlReader>& crawls() const;
  void refresh();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Brings the index up to date, or nearly so beside a large running crawl, and searches it.
Results search_crawls(const std::vector<std::filesystem::path>& directories, const Request& request,
                      const OnProgress& on_progress = {});

}  // namespace weft::search
