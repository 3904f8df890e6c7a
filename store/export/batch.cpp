#include "store/export/batch.hpp"

#include <thread>

#include "core/special_urls.hpp"
#include "store/directory.hpp"
#include "store/export/bulk_database.hpp"

namespace weft {
namespace {

constexpr auto follow_interval = std::chrono::milliseconds(200);

Place place_of(size_t shard, RecordId id) { return static_cast<Place>(shard << place_id_bits | id); }
RecordId id_at(Place place) { return place - place_of(shard_at(place), 0); }

}  // namespace

// A record is written again when a shorter path to its URL turns up. This tells such a repeat from a new
// fetch.
class SeenRecords {
 public:
  SeenRecords()
      : add_(prepare_table(database_)), find_(database_.prepare("SELECT place FROM seen WHERE key = ?")) {}

  bool is_repeat(Place place, const Record& record) {
    const uint64_t event = record.kind == RecordKind::skipped
                               ? static_cast<uint64_t>(record.skipped.reason)
                               : record.page.fetched_at.time_since_epoch().count() + record.page.pass;
    const auto key = static_cast<int64_t>(hash64(record.url(), event));
    if (find_.with(key).next()) return find_.integer(0) != place;
    add_.run(key, place);
    return false;
  }

 private:
  static Statement prepare_table(Sqlite& database) {
    database.execute("CREATE TABLE seen (key INTEGER PRIMARY KEY, place)");
    return database.prepare("INSERT INTO seen VALUES (?, ?)");
  }

  BulkDatabase database_;
  Statement add_;
  Statement find_;
};

Batch::Batch(Shards shards, const Selection& selection)
    : shards_(shards), selection_(selection), parts_(shards.size()) {
  // Damage to the index would otherwise number the records anew between two scans.
  for (const CrawlReader& shard : shards) shard.check_index();
  advance();
}

void Batch::advance() {
  for (size_t i = 0; i < parts_.size(); ++i)
    parts_[i] = {parts_[i].last, shards_[i].end(),
                 selection_.wants_changed() ? shards_[i].status().totals.pass : 0};
}

void Batch::scan_all(const PlacedRecordVisitor& visit) const {
  for (size_t i = 0; i < parts_.size(); ++i) {
    const auto visit_new = [&](const Record& record) {
      const Place place = place_of(i, record.id);
      if (record.kind == RecordKind::sitemap || is_decoy(record.url()) || !selection_.takes_url(record.url()))
        return;
      if (seen_ == nullptr || !seen_->is_repeat(place, record)) visit(place, record);
    };
    shards_[i].scan(visit_new, parts_[i].first, parts_[i].last);
  }
}

void Batch::scan(const RecordVisitor& visit) const {
  scan_all([&](Place place, const Record& record) {
    if (selects(place, record)) visit(record);
  });
}

void Batch::scan_items(const std::function<void(const Page&, const Item&)>& visit) const {
  scan([&](const Record& record) {
    if (record.kind != RecordKind::page) return;
    for (const Item& item : record.page.content.items) visit(record.page, item);
  });
}

void Batch::scan_hosts(const PlacedRecordVisitor& visit) const {
  scan_all([&](Place place, const Record& record) {
    if (record.kind == RecordKind::page) visit(place, record);
  });
}

bool Batch::selects(Place place, const Record& record) const {
  return selection_.takes_result(record, parts_[shard_at(place)].latest_pass);
}

void Batch::read(std::span<const Place> places, const PlacedRecordVisitor& visit) const {
  if (places.empty()) return;
  const size_t number = shard_at(places.front());
  const CrawlReader& shard = shards_[number];
  // After a recrawl, a scan is much quicker than reading records one by one. It leaves out those that have
  // been replaced, though.
  auto next = places.begin();
  std::vector<Place> missed;
  const auto visit_wanted = [&](const Record& record) {
    const Place place = place_of(number, record.id);
    while (next != places.end() && *next < place) missed.push_back(*next++);
    if (next != places.end() && *next == place) visit(*next++, record);
  };
  shard.scan(visit_wanted, id_at(places.front()), id_at(places.back()) + 1);
  missed.insert(missed.end(), next, places.end());
  for (const Place place : missed)
    shard.read(id_at(place), [&](const Record& record) { visit(place, record); });
}

std::vector<PlaceRange> Batch::places() const {
  std::vector<PlaceRange> places;
  for (size_t i = 0; i < parts_.size(); ++i)
    places.push_back({place_of(i, parts_[i].first), place_of(i, parts_[i].last)});
  return places;
}

void follow_crawl(std::span<CrawlReader> shards, const Selection& selection,
                  const std::function<void(const Batch&)>& visit) {
  SeenRecords seen;
  Batch batch(shards, selection);
  batch.seen_ = &seen;
  // The first batch is never the last, which gives a writer that is just starting the time to take its lock.
  batch.is_last_ = false;
  for (visit(batch); !batch.is_last_; visit(batch)) {
    std::this_thread::sleep_for(follow_interval);
    // The lock goes with its process, even a killed one. It is tested first, so that no last commit is
    // missed.
    batch.is_last_ = std::ranges::none_of(
        shards, [](const CrawlReader& shard) { return CrawlDirectory(shard.directory()).locked(); });
    for (CrawlReader& shard : shards) shard.refresh();
    batch.advance();
  }
}

}  // namespace weft
