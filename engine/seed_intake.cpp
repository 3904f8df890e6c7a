#include "engine/seed_intake.hpp"

#include <fcntl.h>

#include <set>

#include "engine/cluster/first_seeds.hpp"
#include "store/inbox.hpp"
#include "store/io/tagged_fields.hpp"

namespace weft {
namespace {

constexpr size_t bytes_noted_per_step = 512 << 10;
constexpr size_t bytes_queued_per_step = 32 << 10;
constexpr size_t short_file_bytes = 256 << 10;
constexpr size_t seeds_prefetched = 8;

}  // namespace

SeedIntake::SeedIntake(CrawlStore& store, const Settings& settings, CrawlRules& rules, Frontier& frontier,
                       cluster::Role& role)
    : store_(store), settings_(settings), rules_(rules), frontier_(frontier), role_(role) {}

uint64_t SeedIntake::saved_offset(const std::filesystem::path& file) {
  const auto saved = store_.txn().get(Table::meta, meta_key::inbox);
  if (!saved) return inbox::first_offset;
  wire::Reader in(*saved);
  const std::string_view name = in.text();
  const uint64_t offset = in.number();
  wire::skip_tagged_fields(in);
  return name == file.filename().native() ? offset : inbox::first_offset;
}

void SeedIntake::save_offset(const InboxFile& file) {
  Buffer out;
  wire::put_text(out, file.path.filename().native());
  wire::put_number(out, file.queue_from);
  store_.txn().put(Table::meta, meta_key::inbox, out.view());
}

bool SeedIntake::poll() {
  std::set<std::filesystem::path> known;
  for (const InboxFile& file : files_) known.insert(file.path);
  for (const std::filesystem::path& path : inbox::waiting(store_.directory())) {
    if (known.contains(path)) continue;
    const uint64_t offset = saved_offset(path);
    const bool is_short =
        offset == inbox::first_offset && std::filesystem::file_size(path) <= short_file_bytes;
    // Only one position is saved, so a file that an earlier run began goes before the other long ones.
    const bool was_begun = offset != inbox::first_offset && known.empty();
    const auto first_long = std::ranges::find(files_, false, &InboxFile::is_short);
    files_.insert(is_short || was_begun ? first_long : files_.end(), {path, offset, offset, is_short});
  }
  return has_work();
}

void SeedIntake::step() {
  if (scope_is_complete()) return queue_some(files_.front());
  note_some(*std::ranges::find(files_, false, &InboxFile::noted));
}

inbox::Part SeedIntake::read_seeds(const File& file, uint64_t offset, size_t bytes) const {
  inbox::Part part = inbox::read_part(file, offset, bytes);
  for (Seed& seed : part.seeds) seed.url.resize(as_crawled(seed.url, settings_.render).size());
  return part;
}

uint64_t SeedIntake::key_of(const Seed& seed) const {
  return rules_.key_of(UrlView(seed.url), rules_.walking() ? Purpose::domain_root : Purpose::page).low;
}

void SeedIntake::note_some(InboxFile& file) {
  const File opened(file.path, O_RDONLY);
  if (!std::exchange(file.verified, true)) inbox::verify(opened);
  const inbox::Part part = read_seeds(opened, file.note_from, bytes_noted_per_step);
  Scope& scope = rules_.scope();
  // The frontier must hear that the scope grows, since it may have to look at the stored links again. It has
  // heard already if an earlier run began to queue this file.
  if (file.queue_from == inbox::first_offset) {
    const auto outsider =
        std::ranges::find_if(part.seeds, [&](const Seed& seed) { return !scope.covers(UrlView(seed.url)); });
    if (outsider != part.seeds.end()) frontier_.add_root(outsider->url, RootKind::typed);
  }
  std::vector<uint64_t> keys;
  for (size_t i = 0; i < part.seeds.size(); ++i) {
    while (keys.size() < std::min(part.seeds.size(), i + seeds_prefetched)) {
      const Seed& ahead = part.seeds[keys.size()];
      scope.prefetch(UrlView(ahead.url));
      waiting_.prefetch(keys.emplace_back(key_of(ahead)));
    }
    scope.add_root(UrlView(part.seeds[i].url), RootKind::typed);
    waiting_.insert(keys[i]);
  }
  seeds_noted_ += part.seeds.size();
  file.note_from = part.next_offset;
  file.noted = part.is_last;
}

void SeedIntake::queue_some(InboxFile& file) {
  if (!file.is_shared) file.is_shared = cluster::must_share_seeds(store_, settings_.cluster, file.path);
  const inbox::Part part = read_seeds(File(file.path, O_RDONLY), file.queue_from,
                                      file.is_short ? short_file_bytes : bytes_queued_per_step);
  if (*file.is_shared) role_.share_seeds(part.seeds);
  frontier_.add_seeds(part.seeds);
  for (const Seed& seed : part.seeds) waiting_.erase(key_of(seed));
  seeds_queued_ += part.seeds.size();
  file.queue_from = part.next_offset;
  file.queued = part.is_last;
  if (!file.is_short) save_offset(file);
}

void SeedIntake::after_commit() {
  if (!wants_commit()) return;
  remove_file(files_.front().path);
  files_.pop_front();
  if (files_.empty()) waiting_ = {};
}

void SeedIntake::drop_links_to_waiting_seeds(LinkBatch& batch) const {
  if (waiting_.empty() || batch.offer != Offer::link) return;
  std::erase_if(batch.candidates, [&](const Candidate& link) { return waiting_.contains(link.key.low); });
}

}  // namespace weft
