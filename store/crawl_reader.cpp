#include "store/crawl_reader.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "core/wire.hpp"
#include "store/inbox.hpp"
#include "store/log/expanding_scan.hpp"
#include "store/read/losses.hpp"
#include "store/read/record_source.hpp"
#include "store/read/record_totals.hpp"
#include "store/read/side_files.hpp"

namespace weft {
namespace {

// How many records a scan covers with one look at the index.
constexpr RecordId scan_stride = 1 << 16;

DamageListener checked_listener(const CrawlDirectory& directory, DamageListener listener) {
  if (!listener) listener = process_damage_listener();
  const bool goes_on = listener != nullptr;
  if (!goes_on) listener = [](const Damage& damage) { throw DamageError(damage); };
  passes([&] { directory.check_format(); }, listener);
  if (goes_on) check_side_files(directory, listener);
  return listener;
}

}  // namespace

struct CrawlReader::State {
  State(const std::filesystem::path& root, DamageListener listener, LockFile lock_file)
      : directory(root),
        on_damage(checked_listener(directory, std::move(listener))),
        source(directory, on_damage, lock_file) {}

  bool read(RecordId id, const RecordVisitor& visit, const DamageListener& listener);
  void scan(const RecordVisitor& visit, RecordId first, RecordId last, RecordSet& lost);
  void visit_earlier(RecordSet lost, const RecordVisitor& visit);

  CrawlDirectory directory;
  DamageListener on_damage;
  RecordSource source;
  FrameReader frames{directory.records()};
  FullRecords full_records{[this](LogPosition position) { return frames.read_block(position).payload; }};
  std::optional<Totals> counted;  // The totals, if they had to be counted from the records.

  // read() reuses this block. It takes it out during a visit, so that the visitor may call read() too.
  struct LoadedBlock {
    BlockDecoder decoder;
    LogPosition position = 0;
    const LogIndex* numbered_by = nullptr;
  };
  std::unique_ptr<LoadedBlock> spare;
};

bool CrawlReader::State::read(RecordId id, const RecordVisitor& visit, const DamageListener& listener) {
  auto block =
      spare && spare->numbered_by == source.log() ? std::move(spare) : std::make_unique<LoadedBlock>();
  Losses losses(frames, listener);
  bool loaded = block->decoder.holds(id);
  if (!loaded) {
    record_index::BlockExtent extent;
    const bool had_state = source.state() != nullptr;
    if (!source.try_state([&](StateIndex& index) { extent = index.block_of(id); })) {
      // The log may have just turned out to hold fewer records.
      if (had_state && id >= source.end()) return false;
      extent = source.log()->block_of(id);
    }
    block->position = extent.position;
    block->numbered_by = source.log();
    loaded = losses.load(block->decoder, extent);
  }
  const Record* record = loaded ? losses.decode(block->decoder, id, block->position) : nullptr;
  RecordExpander expander;
  if (record != nullptr && record->is_short) {
    const LogPosition full = ShortRecord::decode(record->stored).full.block;
    try {
      record = &expander.expand(*record, full_records);
    } catch (const Error&) {
      losses.add_short(id, full);
      record = nullptr;
    }
  }
  losses.tell_all();
  if (record != nullptr) visit(*record);
  if (loaded) spare = std::move(block);
  return record != nullptr;
}

// Visits the current records that can be read, and adds the others to `lost`.
void CrawlReader::State::scan(const RecordVisitor& visit, RecordId first, RecordId last, RecordSet& lost) {
  Losses losses(frames, on_damage);
  ExpandingScan expanding(full_records, visit, [&](RecordId id, const FullRecordRef& full, const Error&) {
    losses.add_short(id, full.block);
    lost.add(id);
  });
  BlockDecoder decoder;
  // The log's own index may number the records anew, so a scan that has to turn to it goes on by position.
  std::optional<LogPosition> reached;
  for (RecordId id = first; id < std::min(last, source.end());) {
    Stride stride;
    const auto plan = [&](auto& index) {
      stride = index.stride(id, std::min({last, source.end(), id + scan_stride}));
    };
    const bool has_state = source.try_state(plan);
    if (!has_state) {
      if (reached) id = source.log()->first_from(*reached);
      if (id >= std::min(last, source.end())) break;
      plan(*source.log());
    }
    for (const record_index::BlockExtent& block : stride.blocks) {
      const bool loaded = losses.load(decoder, block);
      for (; id < std::min(last, block.end); ++id) {
        if (std::ranges::binary_search(stride.passed_over, id)) continue;
        if (const Record* record = loaded ? losses.decode(decoder, id, block.position) : nullptr) {
          expanding.add(*record);
        } else {
          lost.add(id);
        }
      }
    }
    reached = has_state ? std::optional(stride.blocks.back().next) : std::nullopt;
  }
  expanding.flush();
  losses.tell_all();
}

// For each of these records, visits the latest one of the same URL that can still be read. Each round goes
// one record further back.
void CrawlReader::State::visit_earlier(RecordSet lost, const RecordVisitor& visit) {
  uint64_t given = 0;
  while (!lost.empty()) {
    RecordSet lost_too;
    std::vector<RecordId> earlier;
    for (RecordId next = 1;; next = earlier.back() + 1) {
      const auto find = [&](StateIndex& index) { earlier = index.predecessors(lost, next, scan_stride); };
      if (!source.try_state(find) || earlier.empty()) break;
      for (const RecordId id : earlier) {
        if (read(id, visit, [](const Damage&) {})) {
          ++given;
        } else {
          lost_too.add(id);
        }
      }
    }
    lost = std::move(lost_too);
  }
  if (given == 0) return;
  on_damage(
      {directory.records(), fmt::format("the latest record of {} URL{} is lost, so an earlier one is given",
                                        with_commas(given), given == 1 ? "" : "s")});
}

CrawlReader::CrawlReader(const std::filesystem::path& directory, DamageListener on_damage, LockFile lock_file)
    : state_(std::make_unique<State>(directory, std::move(on_damage), lock_file)) {}

CrawlReader::CrawlReader(CrawlReader&&) noexcept = default;
CrawlReader::~CrawlReader() = default;

const std::filesystem::path& CrawlReader::directory() const { return state_->directory.root(); }
uint64_t CrawlReader::crawl_id() const { return state_->source.crawl_id(); }
RecordId CrawlReader::end() const { return state_->source.end(); }
void CrawlReader::check_index() const { state_->source.try_state(&StateIndex::check_record_index); }
void CrawlReader::refresh() { state_->source.try_state(&StateIndex::refresh); }

std::optional<Checkpoint> CrawlReader::checkpoint() const {
  const StateIndex* const index = state_->source.state();
  return index != nullptr ? std::optional(index->checkpoint()) : std::nullopt;
}

std::optional<std::string> CrawlReader::meta_value(std::string_view key) const {
  std::optional<std::string> value;
  state_->source.try_state([&](const StateIndex& index) { value = index.meta_value(key); });
  return value;
}

bool CrawlReader::scan(const RecordVisitor& visit, RecordId first, RecordId last) const {
  RecordSet lost;
  state_->scan(visit, std::max<RecordId>(first, 1), last, lost);
  if (lost.empty()) return true;
  state_->visit_earlier(std::move(lost), visit);
  return false;
}

bool CrawlReader::read(RecordId id, const RecordVisitor& visit) const {
  return state_->read(id, visit, state_->on_damage);
}

bool CrawlReader::find(std::string_view url, const RecordVisitor& visit) const {
  const auto look_up = [&] { return state_->source.ask([&](auto& index) { return index.find(url); }); };
  RecordId id = look_up();
  // If the block's place can only be had from the log, the number has to come from there too.
  if (id != 0 && !state_->source.try_state([&](StateIndex& index) { index.block_of(id); })) id = look_up();
  if (id == 0) return false;
  bool found = read(id, visit);
  if (found) return true;
  RecordSet lost;
  lost.add(id);
  state_->visit_earlier(std::move(lost), [&](const Record& record) {
    found = true;
    visit(record);
  });
  return found;
}

bool CrawlReader::is_superseded(RecordId id) const {
  return state_->source.ask([&](auto& index) { return index.is_superseded(id); });
}

CrawlStatus CrawlReader::status() const {
  const auto committed = checkpoint();
  if (committed) {
    passes([&] { state_->frames.check_lengths(committed->records_end); }, state_->on_damage);
    passes([&] { FrameReader(state_->directory.queue()).check_lengths(committed->queue_end); },
           state_->on_damage);
  } else if (!state_->counted) {
    Totals counted;
    scan([&](const Record& record) { add_to_totals(record, counted); });
    state_->counted = counted;
  }
  const Totals totals = committed ? committed->totals : *state_->counted;
  if (state_->directory.locked())
    return running_status(totals, read_activity(directory()), state_->directory.run_began(), wall_now());
  CrawlStatus status{.totals = totals, .activity = read_activity(directory())};
  const bool work_left = totals.queued != 0 || !inbox::waiting(state_->directory).empty();
  Activity& activity = status.activity;
  const bool cluster_goes_on = std::any_of(activity.shards.begin(), activity.shards.end(),
                                           [](const auto& shard) { return shard.state != "finished"; });
  status.state = work_left || cluster_goes_on ? "stopped" : "finished";
  if (!committed) status.state = "damaged";
  if (activity.is_live()) activity.explanation = "The crawl was cut off.";
  activity.drop_live_figures();
  return status;
}

}  // namespace weft
