#include "search/index.hpp"

#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <map>
#include <thread>

#include "search/index/catalog.hpp"
#include "search/index/postings.hpp"
#include "search/index/retrieval.hpp"
#include "store/directory.hpp"
#include "store/low_priority.hpp"

namespace weft::search {
namespace {

namespace fs = std::filesystem;

// Held by the one process that updates. The kernel releases it if that process dies.
class UpdateLock {
 public:
  UpdateLock(const fs::path& file, const OnProgress& on_progress) : file_(nullptr, std::fclose) {
    std::error_code ignored;  // If the directory can't be made, opening the file fails too, and says why.
    fs::create_directory(file.parent_path(), ignored);
    file_.reset(std::fopen(file.c_str(), "ae"));
    while (!file_ || flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0) {
      if (!file_ || errno != EWOULDBLOCK) {
        throw Error(fmt::format("can't keep a search index in {}: {}", file.parent_path().string(),
                                std::generic_category().message(errno)));
      }
      on_progress({"Waiting for another process that is indexing"});
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }

 private:
  std::unique_ptr<FILE, int (*)(FILE*)> file_;
};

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

// Shards share one index, so that rank and anchor text cross between them.
fs::path index_file(const Crawls& crawls) {
  const std::string name = crawls.size() == 1 ? "index.db" : fmt::format("index-of-{}.db", crawls.size());
  return crawls.front().directory() / "search" / name;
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
  const fs::path file = index_file(crawls);
  const std::vector<ino_t> inodes = state_inodes(crawls);
  std::optional<IndexDatabase> database;

  // Lets the readers see the newest records. If another crawl has taken a directory's place, they would still
  // read the old one and index it there, so that is an error.
  void refresh() {
    if (state_inodes(crawls) != inodes)
      throw Error("the crawl has been removed or replaced; run this command again");
    for (CrawlReader& crawl : crawls) crawl.refresh();
  }

  // Calls `read` on one snapshot of the index, unless there is no index of these crawls.
  void if_present(const std::function<void(Sqlite&)>& read) {
    if (database && database->has_moved()) database.reset();
    if (!database && fs::exists(file)) database.emplace(file, Sqlite::Mode::existing);
    if (!database) return refresh();
    const SqliteTransaction snapshot(*database);
    database->execute("SELECT count(*) FROM sqlite_schema");
    refresh();  // This comes after the snapshot begins, so the readers see every record that it names.
    if (belongs_to(*database, crawls)) read(*database);
  }

  void recreate() {
    database.reset();
    for (const char* suffix : {"", "-wal", "-shm", "-journal"}) fs::remove(file.string() + suffix);
    create_schema(database.emplace(file, Sqlite::Mode::create), crawls);
  }

  void catch_up(const OnProgress& on_progress) {
    catalog_new_records(*database, crawls, on_progress);
    update_postings(*database, crawls, analyse_links(*database, on_progress), on_progress);
    SqliteTransaction transaction(*database);
    for (size_t shard = 0; shard < crawls.size(); ++shard)
      save_state(*database, cursor_name(shard), Cursor{crawls[shard].end(), crawls[shard].end()});
    transaction.commit();
  }

  Coverage coverage() {
    Coverage coverage;
    if_present([&](Sqlite& index) {
      coverage.current = true;
      coverage.pages = load_state<Statistics>(index, page_collection.name).rows;
      for (size_t shard = 0; shard < crawls.size(); ++shard)
        coverage.indexed_records += load_state<Cursor>(index, cursor_name(shard)).indexed - 1;
    });
    for (const CrawlReader& crawl : crawls) coverage.pending_records += crawl.end() - 1;
    coverage.pending_records -= coverage.indexed_records;
    coverage.current = coverage.current && coverage.pending_records == 0;
    return coverage;
  }

  // Updates the existing index. Returns false if it is missing, damaged, or not made from these crawls.
  bool try_to_catch_up(const OnProgress& on_progress) {
    try {
      if (coverage().current) return true;
      bool present = false;
      if_present([&](Sqlite&) { present = true; });
      if (present) catch_up(on_progress);
      return present;
    } catch (const DamagedIndex&) {
      return false;
    }
  }

  void write(bool afresh, const OnProgress& listener) {
    const OnProgress on_progress = listener ? listener : [](const Progress&) {};
    const auto work = [&] {
      const UpdateLock lock(file.string() + ".lock", on_progress);
      if (!afresh && try_to_catch_up(on_progress)) return;
      refresh();
      recreate();
      catch_up(on_progress);
    };
    refresh();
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
  state_->if_present([&](Sqlite& database) { results = retrieve(database, state_->crawls, request); });
  results.pending_records = coverage().pending_records;
  return results;
}

Inlinks Index::links_to(std::string_view url) {
  Inlinks inlinks;
  state_->if_present([&](Sqlite& database) { inlinks = find_inlinks(database, state_->crawls, url); });
  return inlinks;
}

const std::vector<CrawlReader>& Index::crawls() const { return state_->crawls; }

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
