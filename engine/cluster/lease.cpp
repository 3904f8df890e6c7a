#include "engine/cluster/lease.hpp"

#include <sys/stat.h>

#include <fstream>
#include <random>

#include "core/hash.hpp"
#include "engine/cluster/shared_settings.hpp"
#include "store/io/file.hpp"

namespace weft::cluster {

uint64_t location_of(const std::filesystem::path& directory) {
  struct stat facts {};
  if (::stat(directory.c_str(), &facts) != 0) throw_file_error("open", directory, errno);
  std::string boot;
  // Without a boot id the location is random, so this shard always waits for the last run's lease to end.
  if (!(std::ifstream("/proc/sys/kernel/random/boot_id") >> boot))
    boot = std::to_string(std::random_device()());
  return hash64(fmt::format("{} {} {}", boot, facts.st_dev, facts.st_ino));
}

void ShardLease::check_directory(const ShardReports& reports) const {
  const ClusterSettings& cluster = member_.cluster;
  const auto& known = reports[cluster.shard];
  if (!known) return;
  if (known->identity != member_.identity) {
    throw Refusal(fmt::format(
        "shard {} of the cluster \"{}\" already has another directory. Resume that one, or for a new crawl "
        "choose another cluster.name",
        cluster.shard, cluster.name));
  }
  const bool from_this_run =
      claimed_ && known->location == member_.location && known->version.fence == member_.fence();
  if (known->version > member_.opened_at && !from_this_run)
    throw Refusal(fmt::format("shard {} has gone on from a later copy of this directory", cluster.shard));
}

std::string ShardLease::holder() const {
  return fmt::format("{:x} {:x} ", member_.identity, member_.location);
}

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

// A resumed shard may change the shared settings, but only while no other shard is running.
bool ShardLease::may_replace_settings(const std::string& clusters) {
  const std::string refusal =
      fmt::format("this shard disagrees with the cluster \"{}\": {}", member_.cluster.name,
                  describe_differences(member_.shared_settings, clusters));
  if (!member_.settings_changed) throw Refusal(refusal);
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

Commands ShardLease::clearing(const ShardReports& reports) const {
  Commands commands{{"DEL", member_.keys.reports()}};
  for (const auto& report : reports) {
    if (report) commands.push_back({"DEL", member_.keys.acks(report->identity)});
  }
  return commands;
}

bool ShardLease::claim() {
  const Keys& keys = member_.keys;
  const uint32_t shard = member_.cluster.shard;
  const auto replies = redis_.run({{"WATCH", key(), keys.shared_settings()},
                                   {"GET", key()},
                                   {"GET", keys.shared_settings()},
                                   {"HGETALL", keys.reports()}});
  const Reply& lease = replies[1];
  const Reply& shared_settings = replies[2];
  const ShardReports reports = read_reports(replies[3], member_.cluster.shards);

  const bool ours = reports[shard] && reports[shard]->identity == member_.identity;
  // A crawl that has ended gives up its name. Its directories hold all that it needs to go on.
  const bool reused = !ours && all_have_left(reports);
  if (!reused) check_directory(reports);
  if (!lease.nil && !lease.text.starts_with(holder())) {
    if (!is_renewed(shard, lease.text)) return false;
    throw Refusal(fmt::format("another process is running shard {} of the cluster \"{}\"", shard,
                              member_.cluster.name));
  }
  if (!reused && !shared_settings.nil && shared_settings.text != member_.shared_settings &&
      !may_replace_settings(shared_settings.text))
    return false;

  Commands commands = reused ? clearing(reports) : Commands();
  commands.push_back({"SET", keys.shared_settings(), member_.shared_settings});
  commands.push_back(renewal());
  if (!redis_.run_atomically(std::move(commands))) return false;
  claimed_ = true;
  first_seen_.clear();
  predecessor_left_ =
      ours && reports[shard]->version == member_.opened_at && reports[shard]->presence != Presence::running;
  return true;
}

}  // namespace weft::cluster
