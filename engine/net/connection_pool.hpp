#pragma once

#include <list>
#include <optional>
#include <string>
#include <unordered_map>

#include "engine/net/http/connection.hpp"

namespace weft::net {

// Owns one loop's connections. Each is either in use or idle. An idle one is closed after a minute, or
// sooner, oldest first, when a new socket would pass the limit.
class ConnectionPool {
  struct Entry;
  using Entries = std::list<Entry>;

 public:
  // One request's use of a connection. When the last handle is destroyed, the connection becomes idle or
  // is closed.
  class Handle {
   public:
    Handle(ConnectionPool& pool, Entry& entry) : pool_(&pool), entry_(&entry) { ++entry.users; }
    Handle(Handle&& other) noexcept : pool_(other.pool_), entry_(std::exchange(other.entry_, nullptr)) {}
    // NOLINTNEXTLINE(bugprone-exception-escape): starting a wait throws only when memory has run out.
    ~Handle() {
      if (entry_ != nullptr) pool_->release(*entry_);
    }

    Connection& connection() const { return *entry_->connection; }
    const std::optional<Address>& address() const { return entry_->address; }

   private:
    ConnectionPool* pool_;
    Entry* entry_;
  };

  ConnectionPool(const Executor& executor, size_t max_sockets)
      : max_sockets_(max_sockets), expiry_(executor) {}

  // A connection serves only requests with the `key` that it was added under.
  std::optional<Handle> take(const std::string& key);
  Handle add(const std::string& key, std::shared_ptr<Connection> connection, std::optional<Address> address);

  // Call this before opening a socket. It closes idle connections to make room, and never refuses: the
  // Fetcher's caller keeps the number of fetches within the limit.
  SocketCount count_new_socket();
  // Whether a fetch that already has a socket may open another, to try several addresses at once. Such
  // sockets may pass the limit by about an eighth.
  bool has_spare_socket() const { return open_sockets_ - idle_.size() < max_sockets_ + max_sockets_ / 8 + 4; }

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<Connection> connection;
    std::optional<Address> address;
    size_t users = 0;
    Instant idle_since;
    Entries::iterator position;  // In idle_ if it has no users, else in in_use_.
  };

  void release(Entry& entry);
  void close(Entry& entry, Entries& from);
  void schedule_expiry();
  void close_expired();

  size_t max_sockets_;
  size_t open_sockets_ = 0;
  Entries in_use_;
  Entries idle_;  // Oldest first.

  std::unordered_map<std::string, std::vector<Entry*>> by_key_;
  Timer expiry_;
  bool expiry_scheduled_ = false;
};

}  // namespace weft::net
