#include "web/pages/list.hpp"

#include <utility>

namespace weft::web {
namespace {

bool has_ended(const std::shared_future<void>& work, Duration patience) {
  return work.wait_for(patience) == std::future_status::ready;
}

}  // namespace

PageList::PageList(const std::vector<std::filesystem::path>& directories)
    : readers_(directories.begin(), directories.end()) {
  for (const std::filesystem::path& directory : directories) shards_.push_back({CrawlReader(directory)});
  // Both sets of readers must number the records alike, even if state.mdb is damaged.
  for (const CrawlReader& reader : readers_) reader.check_index();
  for (const Shard& shard : shards_) shard.crawl.check_index();
  start_update();
}

PageList::Snapshot PageList::snapshot(size_t wanted, Duration patience) {
  if (wanted <= version_) return {static_cast<Version>(wanted)};
  const std::shared_future<void> awaited = start_update();
  // An update that has read all its records may still be looking for those that they supersede.
  if (!has_ended(awaited, patience)) return {version_, std::max<uint64_t>(pending_records_, 1)};
  awaited.get();
  return {static_cast<Version>(std::min<size_t>(wanted, version_))};
}

void PageList::keep_up() {
  if (Clock::now() >= rested_at_.load()) start_update();
}

std::shared_future<void> PageList::start_update() {
  const std::lock_guard lock(update_mutex_);
  if (!update_.valid() || has_ended(update_, Duration::zero()))
    update_ = std::async(std::launch::async, [this] { update(); });
  return update_;
}

void PageList::update() {
  constexpr int idle_per_work = 10;
  const Instant started = Clock::now();
  uint64_t pending = 0;
  for (Shard& shard : shards_) {
    shard.crawl.refresh();
    pending += shard.crawl.end() - shard.next;
  }
  pending_records_ = pending;
  for (size_t index = 0; index < shards_.size(); ++index) {
    add_new_records(index);
    drop_superseded(index);
    version_ = table_.size();
  }
  rested_at_ =
      Clock::now() + std::min<Duration>(idle_per_work * (Clock::now() - started), std::chrono::seconds(30));
}

void PageList::add_new_records(size_t index) {
  constexpr RecordId records_per_step = 10'000;
  Shard& shard = shards_[index];
  // Until a shard has rows, none can be superseded, so its first ones can be shown as they come.
  const bool is_first_read = shard.current_rows == 0;
  std::vector<PageTable::NewRow> rows;
  const auto add = [&](const Record& record) {
    if (record.kind != RecordKind::sitemap) rows.emplace_back(index, record);
  };
  while (shard.next < shard.crawl.end() && !stopping_) {
    const RecordId stop = std::min(shard.crawl.end(), shard.next + records_per_step);
    rows.clear();
    shard.crawl.scan(add, shard.next, stop);
    const std::lock_guard lock(table_mutex_);
    table_.append(rows);
    shard.current_rows += rows.size();
    pending_records_ -= stop - std::exchange(shard.next, stop);
    if (is_first_read) version_ = table_.size();
  }
}

// The crawl's totals say how many rows are no longer current. Those are most often recent, so the search
// starts at the end.
void PageList::drop_superseded(size_t index) {
  Shard& shard = shards_[index];
  const Totals totals = shard.crawl.status().totals;
  for (size_t position = table_.size();
       position-- > 0 && shard.current_rows > totals.pages + totals.skipped;) {
    const PageTable::Row& row = table_[position];
    if (stopping_) return;
    if (row.superseded_in != UINT32_MAX || table_.shard_of(row) != index) continue;
    if (!shard.crawl.is_superseded(row.record)) continue;
    const std::lock_guard lock(table_mutex_);
    table_.supersede(position);
    --shard.current_rows;
  }
}

void PageList::for_each_url(const PageFilter& filter, Version version,
                            const std::function<void(Place, Fate)>& visit) {
  const std::lock_guard lock(table_mutex_);
  PageTable::Cursor cursor(table_, filter, version);
  while (const PageTable::Row* row = cursor.next()) visit({table_.shard_of(*row), row->record}, row->fate);
}

void PageList::read(std::span<const Place> places, const RecordVisitor& visit) {
  const std::lock_guard lock(readers_mutex_);
  for (CrawlReader& reader : readers_) reader.refresh();
  for (const Place& place : places) readers_[place.shard].read(place.record, visit);
}

PageList::Matches::Matches(PageList& list, const PageFilter& filter, Version version)
    : list_(list), filter_(filter), cursor_(list.table_, filter, version) {}

bool PageList::Matches::visit_next(size_t most, const RecordVisitor& visit) {
  std::vector<Place> places;
  std::unique_lock lock(list_.table_mutex_);
  while (places.size() < most) {
    const PageTable::Row* const row = cursor_.next();
    if (row == nullptr) break;
    if (filter_.takes_fate(row->fate)) places.push_back({list_.table_.shard_of(*row), row->record});
  }
  lock.unlock();
  list_.read(places, visit);
  return places.size() == most;
}

}  // namespace weft::web
