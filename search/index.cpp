#include "search/index.hpp"

#include <sys/stat.h>

#include <map>

#include "search/index/inlinks.hpp"
#include "search/index/location.hpp"
#include "search/index/read_only_index.hpp"
#include "search/index/update.hpp"
#include "search/index/update_lock.hpp"
#include "search/retrieval/retrieval.hpp"
#include "store/directory.hpp"
#include "store/low_priority.hpp"

namespace weft::search {
namespace {

namespace fs = std::filesystem;

// Opens each crawl once, in the order of their ids, so that the index doesn't depend on how the user listed
// them.
Crawls open_crawls(const std::vector<fs::path>& directories) {
  if (directories.empty()) throw UsageError("name a crawl directory to search");
  std::map<uint64_t, CrawlReader> by_id;
  for (const fs::path& directory : directories) {
    CrawlReader crawl(directory);
    by_id.try_emplace(crawl.crawl_id(), std::move(crawl));
  }
  Crawls crawls;
  for (auto& [id, crawl] : by_id) crawls.push_back(std::move(crawl));
  return crawls;
}

std::vector<ino_t> state_inodes(const Crawls& crawls) {
  std::vector<ino_t> inodes;
  for (const CrawlReader& crawl : crawls) {
    struct stat file {};
    inodes.push_back(stat(CrawlDirectory(crawl.directory()).state().c_str(), &file) == 0 ? file.st_ino : 0);
  }
  return inodes;
}

}  // namespace

struct Index::State {
  Crawls crawls;
  // Set if this process may not update the crawl's own index. It reads that index until it needs a newer one,
  // and from then on keeps a private copy.
  std::unique_ptr<ReadOnlyIndex> original = may_update(shared_index_file(crawls))
                                                ? nullptr
                                                : std::make_unique<ReadOnlyIndex>(shared_index_file(crawls));
  fs::path file = shared_index_file(crawls);  // The index that this process updates.
  const std::vector<ino_t> inodes = state_inodes(crawls);
  std::optional<IndexDatabase> database;
  Rankings rankings;

  // Lets the readers see the newest records. If another crawl has taken a directory's place, they would still
  // read the old one and index it there, so that is an error.
  void refresh() {
    if (state_inodes(crawls) != inodes)
      throw Error("the crawl has been removed or replaced; run this command again");
    for (CrawlReader& crawl : crawls) crawl.refresh();
  }

  // A crawl whose state.mdb turns out to be damaged may number its records anew, and then has another id.
  // This makes that happen before an index is written, or is taken for another crawl's.
  void settle_numbers() const {
    for (const CrawlReader& crawl : crawls) crawl.check_index();
  }

  // Calls `read` if the index is of these crawls. The caller has begun a snapshot of it.
  bool read_if_ours(IndexDatabase& index, const ReadIndex& read) {
    refresh();  // This comes after the snapshot begins, so the readers see every record that it names.
    if (!belongs_to(index, crawls)) {
      settle_numbers();
      if (!belongs_to(index, crawls)) return false;
    }
    read(index);
    return true;
  }

  // Calls `read` on one snapshot of the index that this process updates. Returns false if that is no index of
  // these crawls.
  bool read_own(const ReadIndex& read) {
    if (database && database->has_moved()) database.reset();
    if (!database) {
      const fs::path found = original ? find_private_index(crawls) : file;
      if (!fs::exists(found)) return false;
      database.emplace(found, Sqlite::Mode::existing);
      rankings.clear();  // Another file may number its pages differently.
    }
    const SqliteTransaction snapshot(*database);
    database->execute("SELECT count(*) FROM sqlite_schema");
    return read_if_ours(*database, read);
  }

  bool read_original(const ReadIndex& read) {
    bool ours = false;
    return original && original->read([&](IndexDatabase& index) { ours = read_if_ours(index, read); }) &&
           ours;
  }

  // Calls `read` on an index of these crawls, if there is one. Only the last call counts, if it makes
  // several.
  bool if_present(const ReadIndex& read) {
    if (read_own(read) || read_original(read)) return true;
    refresh();
    return false;
  }

  void remove_index(const fs::path& path) {
    database.reset();
    rankings.clear();
    for (const char* suffix : {"", "-wal", "-shm", "-journal"}) fs::remove(path.string() + suffix);
  }

  // Starts the private index as a copy of the crawl's own, which is much quicker than making one.
  bool copy_original(const OnProgress& on_progress) {
    const fs::path draft = file.string() + ".new";
    const bool copied = read_original([&](IndexDatabase& index) {
      remove_index(draft);
      IndexDatabase(draft, Sqlite::Mode::create).copy_from(index, on_progress);
    });
    if (!copied) return false;
    remove_index(file);
    fs::rename(draft, file);
    database.emplace(file, Sqlite::Mode::existing).execute("PRAGMA journal_mode = WAL");
    return true;
  }

  Coverage coverage() {
    Coverage coverage;
    const bool present = if_present([&](Sqlite& index) {
      coverage = {};
      coverage.current = true;
      coverage.pages = load_state<Statistics>(index, page_collection.name).rows;
      for (size_t shard = 0; shard < crawls.size(); ++shard)
        coverage.indexed_records += load_state<Cursor>(index, cursor_name(shard)).indexed - 1;
    });
    if (!present) coverage = {};
    for (const CrawlReader& crawl : crawls) coverage.pending_records += crawl.end() - 1;
    coverage.pending_records -= coverage.indexed_records;
    coverage.current = coverage.current && coverage.pending_records == 0;
    return coverage;
  }

  bool is_current() {
    try {
      return coverage().current;
    } catch (const DamagedIndex&) {
      return false;
    }
  }

  // Updates the existing index. Returns false if it is missing, damaged, or not made from these crawls.
  bool try_to_catch_up(const OnProgress& on_progress) {
    try {
      if (coverage().current) return true;
      settle_numbers();
      const bool present = read_own([](Sqlite&) {}) || copy_original(on_progress);
      if (present) catch_up(*database, crawls, on_progress);
      return present;
    } catch (const DamagedIndex&) {
      return false;
    }
  }

  void write(bool afresh, const OnProgress& listener) {
    const OnProgress on_progress = listener ? listener : [](const Progress&) {};
    const auto work = [&] {
      if (original) {
        database.reset();
        file = make_room_for_private_index(crawls);
      }
      const UpdateLock lock(file.string() + ".lock", on_progress);
      if (!afresh && try_to_catch_up(on_progress)) return;
      refresh();
      settle_numbers();
      remove_index(file);
      create_schema(database.emplace(file, Sqlite::Mode::create), crawls);
      catch_up(*database, crawls, on_progress);
    };
    refresh();
    if (!afresh && original && is_current()) return;
    run_below_crawls(crawls, work);
  }
};

Index::Index(const std::vector<fs::path>& directories) : state_(new State{open_crawls(directories)}) {}

Index::~Index() = default;

void Index::update(const OnProgress& on_progress) { state_->write(false, on_progress); }

void Index::rebuild(const OnProgress& on_progress) { state_->write(true, on_progress); }

Coverage Index::coverage() { return state_->coverage(); }

Results Index::search(const Request& request) {
  Results results;
  if (!state_->if_present(
          [&](Sqlite& database) { results = retrieve(database, state_->crawls, request, state_->rankings); }))
    results = {};
  results.pending_records = coverage().pending_records;
  return results;
}

Inlinks Index::links_to(std::string_view url, size_t offset, size_t limit) {
  Inlinks inlinks;
  state_->if_present(
      [&](Sqlite& database) { inlinks = find_inlinks(database, state_->crawls, url, offset, limit); });
  // Finding nothing in part of a crawl says little.
  if (inlinks.total == 0U && !coverage().current) inlinks.total.reset();
  return inlinks;
}

const std::vector<CrawlReader>& Index::crawls() const { return state_->crawls; }

void Index::refresh() { state_->refresh(); }

Results search_crawls(const std::vector<fs::path>& directories, const Request& request,
                      const OnProgress& on_progress) {
  Index index(directories);
  try {
    // An update reads the whole link graph. Beside a large running crawl, a few more pages are not worth that
    // wait.
    const Coverage coverage = index.coverage();
    const bool nearly =
        coverage.indexed_records > 50'000 && coverage.pending_records < coverage.indexed_records / 20;
    if (!coverage.current && !(nearly && any_is_running(index.crawls()))) index.update(on_progress);
    return index.search(request);
  } catch (const DamagedIndex&) {
    index.rebuild(on_progress);
    return index.search(request);
  }
}

}  // namespace weft::search
