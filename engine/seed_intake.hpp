#pragma once

#include <algorithm>
#include <deque>

#include "core/compact_hash_set.hpp"
#include "engine/cluster/role.hpp"
#include "store/inbox.hpp"

namespace weft {

// Moves the seeds of the inbox to the frontier in short steps, so that the crawl can fetch in between.
//
// It reads each file twice. The first pass is quick: it widens the scope to every seed, and notes each as
// waiting. The second pass queues them. Meanwhile a link is judged by the whole scope, and a link to a
// waiting seed is dropped, just as it would be if the seed were queued. So the pages do not depend on how far
// the second pass has come.
//
// Each commit holds the position of the second pass. The first pass saves nothing, and a later run repeats it
// from that position. It all runs on the writer's thread.
class SeedIntake {
 public:
  SeedIntake(CrawlStore& store, const Settings& settings, CrawlRules& rules, Frontier& frontier,
             cluster::Role& role);

  // Looks for new files in the inbox, and returns whether there is any work to do.
  bool poll();
  bool has_work() const { return !files_.empty(); }
  // Whether step() is due. The second pass only keeps the frontier supplied, so a long list stays in its
  // file.
  bool wants_step() const {
    return has_work() && (!scope_is_complete() || files_.front().is_short || !frontier_.has_enough_seeds());
  }
  // Whether the first pass has seen every file that poll() has found.
  bool scope_is_complete() const { return std::ranges::all_of(files_, &InboxFile::noted); }

  // Does a few milliseconds of work. Call it only if wants_step(), and not while wants_commit().
  void step();
  // Whether a file's last seed has been queued. The file is removed after the next commit.
  bool wants_commit() const { return !files_.empty() && files_.front().queued; }
  void after_commit();

  void drop_links_to_waiting_seeds(LinkBatch& batch) const;

  uint64_t seeds_queued() const { return seeds_queued_; }  // In this run.
  // How many of the seeds that the first pass has seen are not queued yet.
  uint64_t seeds_waiting() const { return seeds_noted_ - seeds_queued_; }

 private:
  struct InboxFile {
    std::filesystem::path path;
    uint64_t note_from = 0;  // The offsets at which the two passes go on.
    uint64_t queue_from = 0;
    bool is_short = false;  // It is queued in one step, ahead of any long file.
    bool verified = false;
    bool noted = false;
    bool queued = false;
    std::optional<bool> is_shared;  // Whether the other shards are sent its seeds.
  };

  uint64_t saved_offset(const std::filesystem::path& file);
  void save_offset(const InboxFile& file);
  inbox::Part read_seeds(const File& file, uint64_t offset, size_t bytes) const;
  uint64_t key_of(const Seed& seed) const;
  void note_some(InboxFile& file);
  void queue_some(InboxFile& file);

  CrawlStore& store_;
  const Settings& settings_;
  CrawlRules& rules_;
  Frontier& frontier_;
  cluster::Role& role_;

  std::deque<InboxFile> files_;  // In the order in which both passes take them.
  CompactHashSet waiting_;       // The low halves of the waiting seeds' keys.
  uint64_t seeds_noted_ = 0;
  uint64_t seeds_queued_ = 0;
};

}  // namespace weft
