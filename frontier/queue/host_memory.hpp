#pragma once

#include "frontier/messages.hpp"
#include "store/db/database.hpp"

// Keeps each host's HostMemory in the database.
namespace weft::host_memory {

HostMemory load(const Transaction& txn, HostId host);
void remember(Transaction& txn, const notice::Pause& pause);
void remember(Transaction& txn, const CachedRobots& robots);
void remember(Transaction& txn, const Reference& reference);
void remember(Transaction& txn, const notice::LoginLost& lost);

}  // namespace weft::host_memory
