#include "engine/net/connection_pool.hpp"

#include <algorithm>

namespace weft::net {
namespace {

constexpr Duration max_idle_time = std::chrono::minutes(1);

}  // namespace

std::optional<ConnectionPool::Handle> ConnectionPool::take(const std::string& key) {
  for (auto found = by_key_.find(key); found != by_key_.end(); found = by_key_.find(key)) {
    const auto free = std::find_if(found->second.begin(), found->second.end(), [](const Entry* entry) {
      return entry->users < entry->connection->capacity();
    });
    if (free == found->second.end()) break;
    Entry& entry = **free;
    if (entry.users == 0) {
      if (!entry.connection->end_idle()) {
        close(entry, idle_);
        continue;
      }
      in_use_.splice(in_use_.end(), idle_, entry.position);
    }
    return Handle(*this, entry);
  }
  return std::nullopt;
}

ConnectionPool::Handle ConnectionPool::add(const std::string& key, std::shared_ptr<Connection> connection,
                                           std::optional<Address> address) {
  Entry& entry = in_use_.emplace_back(Entry{key, std::move(connection), address});
  entry.position = std::prev(in_use_.end());
  by_key_[key].push_back(&entry);
  return {*this, entry};
}

SocketCount ConnectionPool::count_new_socket() {
  while (open_sockets_ >= max_sockets_ && !idle_.empty()) close(idle_.front(), idle_);
  return SocketCount(open_sockets_);
}

void ConnectionPool::release(Entry& entry) {
  if (--entry.users > 0) return;
  if (entry.connection->capacity() == 0 || open_sockets_ > max_sockets_) return close(entry, in_use_);
  idle_.splice(idle_.end(), in_use_, entry.position);
  entry.idle_since = Clock::now();
  entry.connection->begin_idle([this, &entry] { close(entry, idle_); });
  schedule_expiry();
}

void ConnectionPool::close(Entry& entry, Entries& from) {
  const auto found = by_key_.find(entry.key);
  std::erase(found->second, &entry);
  if (found->second.empty()) by_key_.erase(found);
  from.erase(entry.position);
}

void ConnectionPool::schedule_expiry() {
  if (idle_.empty() || std::exchange(expiry_scheduled_, true)) return;
  expiry_.expires_at(idle_.front().idle_since + max_idle_time);
  expiry_.async_wait([this](error_code) {
    expiry_scheduled_ = false;
    close_expired();
    schedule_expiry();
  });
}

void ConnectionPool::close_expired() {
  const Instant now = Clock::now();
  while (!idle_.empty() && idle_.front().idle_since + max_idle_time <= now) close(idle_.front(), idle_);
}

}  // namespace weft::net
