#pragma once

#include <fmt/core.h>

#include <string>

namespace weft::cluster {

// The names of a cluster's keys in Redis: see docs/cluster.md. Those that hold a directory's identity can't
// be mistaken for another crawl's.
class Keys {
 public:
  explicit Keys(const std::string& name) : prefix_("weft:" + name + ":") {}

  std::string shared_settings() const { return prefix_ + "terms"; }
  std::string reports() const { return prefix_ + "board"; }
  std::string lease(uint32_t shard) const { return fmt::format("{}lease:{}", prefix_, shard); }
  std::string acks(uint64_t receiver) const { return fmt::format("{}acks:{:x}", prefix_, receiver); }
  std::string stream(uint64_t sender, uint32_t to) const {
    return fmt::format("{}links:{:x}:{}", prefix_, sender, to);
  }

 private:
  std::string prefix_;
};

}  // namespace weft::cluster
