#include "engine/cluster/lease.hpp"

#include <sys/stat.h>

#include <fstream>
#include <random>

#include "core/hash.hpp"
#include "engine/cluster/terms.hpp"
#include "store/io/file.hpp"

namespace weft::cluster {

uint64_t place_of(const std::filesystem::path& directory) {
  struct stat facts {};
  if (::stat(directory.c_str(), &facts) != 0) throw_file_error("open", directory, errno);
  std::string boot;
  // A place that can't be told is like no other.
  if (!(std::ifstream("/proc/sys/kernel/random/boot_id") >> boot))
    boot = std::to_string(std::random_device()());
  return hash64(fmt::format("{} {} {}", boot, facts.st_dev, facts.st_ino));
}

void ShardLease::check_standing(const Board& board) const {
  const ClusterSettings& cluster = member_.cluster;
  const auto& known = board[cluster.shard];
  if (!known) return;
  if (known->identity != member_.identity) {
    throw Refusal(fmt::format(
        "shard {} of the cluster \"{}\" already has another directory. Resume that one, or for a new crawl "
        "choose another cluster.name",
        cluster.shard, cluster.name));
  }
  const bool from_this_run =
      claimed_ && known->place == member_.place && known->version.fence == member_.fence();
  if (known->version > member_.opened_at && !from_this_run)
    throw Refusal(fmt::format("shard {} has gone on from a later copy of this directory", cluster.shard));
}

std::string ShardLease::holder() const { return fmt::format("{:x} {:x} ", member_.identity, member_.place); }

Command ShardLease::renewal() {
  const auto length = std::chrono::ceil<std::chrono::milliseconds>(member_.cluster.lease);
  return {"SET", key(), fmt::format("{}{} {}", holder(), member_.fence(), ++renewals_), "PX",
          std::to_string(length.count())};
}

bool ShardLease::watch() {
  return redis_.run({{"WATCH", key()}, {"GET", key()}}).back().text.starts_with(holder());
}

// A lease that is not renewed expires, so this tells the living from the dead without comparing clocks.
bool ShardLease::is_renewed(uint32_t shard, const std::string& value) {
  return first_seen_.try_emplace(shard, value).first->second != value;
}

// A resumed shard may change the terms while no other is running.
bool ShardLease::may_replace_terms(const std::string& clusters) {
  const std::string refusal =
      fmt::format("this shard disagrees with the cluster \"{}\": {}", member_.cluster.name,
                  describe_differences(member_.terms, clusters));
  if (!member_.terms_changed) throw Refusal(refusal);
  Command get{"MGET"};
  for (uint32_t shard = 0; shard < member_.cluster.shards; ++shard) get.push_back(member_.keys.lease(shard));
  const Reply leases = redis_.run({get}).front();
  bool alone = true;
  for (uint32_t shard = 0; shard < leases.items.size(); ++shard) {
    if (shard == member_.cluster.shard || leases.items[shard].nil) continue;
    if (is_renewed(shard, leases.items[shard].text))
      throw Refusal(refusal + ". To change a setting, stop all shards, then resume each with it");
    alone = false;
  }
  return alone;
}

Commands ShardLease::clearing(const Board& board) const {
  Commands commands{{"DEL", member_.keys.board()}};
  for (const auto& report : board) {
    if (report) commands.push_back({"DEL", member_.keys.acks(report->identity)});
  }
  return commands;
}

bool ShardLease::claim() {
  const Keys& keys = member_.keys;
  const uint32_t shard = member_.cluster.shard;
  const auto replies = redis_.run(
      {{"WATCH", key(), keys.terms()}, {"GET", key()}, {"GET", keys.terms()}, {"HGETALL", keys.board()}});
  const Reply& lease = replies[1];
  const Reply& terms = replies[2];
  const Board board = read_board(replies[3], member_.cluster.shards);

  const bool ours = board[shard] && board[shard]->identity == member_.identity;
  // A crawl that has ended gives up its name. Its directories hold all that it needs to go on.
  const bool reused = !ours && is_vacated(board);
  if (!reused) check_standing(board);
  if (!lease.nil && !lease.text.starts_with(holder())) {
    if (!is_renewed(shard, lease.text)) return false;
    throw Refusal(fmt::format("another process is running shard {} of the cluster \"{}\"", shard,
                              member_.cluster.name));
  }
  if (!reused && !terms.nil && terms.text != member_.terms && !may_replace_terms(terms.text)) return false;

  Commands commands = reused ? clearing(board) : Commands();
  commands.push_back({"SET", keys.terms(), member_.terms});
  commands.push_back(renewal());
  if (!redis_.run_atomically(std::move(commands))) return false;
  claimed_ = true;
  first_seen_.clear();
  predecessor_left_ =
      ours && board[shard]->version == member_.opened_at && board[shard]->presence != Presence::running;
  return true;
}

}  // namespace weft::cluster
