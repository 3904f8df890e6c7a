#pragma once

#include <list>
#include <optional>
#include <string>
#include <unordered_map>

#include "engine/net/http/connection.hpp"

namespace weft::net {

// Owns one loop's connections. Each is leased or idle; the idle ones are closed after a minute, or sooner,
// oldest first, when a new socket would pass the limit.
class ConnectionPool {
  struct Entry;
  using Entries = std::list<Entry>;

 public:
  class Lease {
   public:
    Lease(ConnectionPool& pool, Entry& entry) : pool_(&pool), entry_(&entry) { ++entry.users; }
    Lease(Lease&& other) noexcept : pool_(other.pool_), entry_(std::exchange(other.entry_, nullptr)) {}
    // NOLINTNEXTLINE(bugprone-exception-escape): setting a timer throws only when memory has run out.
    ~Lease() {
      if (entry_ != nullptr) pool_->release(*entry_);
    }

    Connection& connection() const { return *entry_->connection; }
    const std::optional<Address>& address() const { return entry_->address; }

   private:
    ConnectionPool* pool_;
    Entry* entry_;
  };

  ConnectionPool(EventLoop& loop, size_t max_sockets);

  // Connections serve only requests with the same `key`.
  std::optional<Lease> take(const std::string& key);
  Lease add(const std::string& key, std::unique_ptr<Connection> connection, std::optional<Address> address);

  // The caller keeps its fetches within the limit, so the first socket of each is never denied.
  std::unique_ptr<Socket> new_socket();
  bool has_spare_socket() const { return open_sockets_ - idle_.size() < with_spares(max_sockets_); }
  // Some fetches try several addresses at once.
  static constexpr size_t with_spares(size_t sockets) { return sockets + sockets / 8 + 4; }

 private:
  struct Entry {
    std::string key;
    std::unique_ptr<Connection> connection;
    std::optional<Address> address;
    size_t users = 0;
    Instant idle_since;
    Entries::iterator position;  // In idle_ if it has no users, else in leased_.
  };

  void release(Entry& entry);
  void close(Entry& entry, Entries& from);
  void close_expired();

  size_t max_sockets_;
  size_t open_sockets_ = 0;
  Entries leased_;
  Entries idle_;  // Oldest first.

  std::unordered_map<std::string, std::vector<Entry*>> by_key_;
  Timer expiry_;
};

}  // namespace weft::net
