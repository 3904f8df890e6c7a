#pragma once

#include <filesystem>
#include <map>

#include "engine/cluster/member.hpp"

namespace weft::cluster {

// A hash that is the same only for the same directory on the same machine since it booted. A directory has
// one writer at a time, so a lease that was taken from the writer's own location belongs to a dead process.
uint64_t location_of(const std::filesystem::path& directory);

// The right to act as a shard: a key in Redis that expires unless it is renewed. It is used on the
// LinkExchange's thread.
class ShardLease {
 public:
  ShardLease(const Member& member, Redis& redis) : member_(member), redis_(redis) {}

  // Whether this process holds the lease. Either way, the next Redis::run_atomically() fails if the key
  // changes.
  bool watch();
  // Throws Refusal if the reports show that this shard has another directory, or a later copy of this one.
  void check_directory(const ShardReports& reports) const;
  // Takes the lease. Returns false if another holder, who may be dead, has to be waited for. Throws Refusal.
  bool claim();
  // Whether the claim found that the directory's last run had stopped fetching and said so.
  bool predecessor_left() const { return predecessor_left_; }

  Command renewal();
  Command release() const { return {"DEL", key()}; }

 private:
  std::string key() const { return member_.keys.lease(member_.cluster.shard); }
  std::string holder() const;
  bool is_renewed(uint32_t shard, const std::string& value);
  bool may_replace_settings(const std::string& clusters);
  Commands clearing(const ShardReports& reports) const;

  const Member& member_;
  Redis& redis_;
  uint64_t renewals_ = 0;
  std::map<uint32_t, std::string> first_seen_;  // The first value seen of each lease that is in the way.
  bool claimed_ = false;
  bool predecessor_left_ = false;
};

}  // namespace weft::cluster
