#pragma once

#include "engine/cluster/link_exchange.hpp"
#include "store/status.hpp"

// A cluster in words, for `weft status` and the dashboard.
namespace weft::cluster {

// `own` is shard `self`'s report as of now.
std::vector<ShardActivity> list_shards(const ClusterView& view, uint32_t self, const ShardReport& own,
                                       Instant now);

// Why the shard waits for the cluster; empty if it doesn't.
std::string explain_wait(const ClusterView& view, const ShardReport& own,
                         const std::vector<ShardActivity>& shards, bool may_fetch, Instant now);

}  // namespace weft::cluster
