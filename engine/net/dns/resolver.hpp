#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/settings.hpp"
#include "engine/net/dns/dns_channel.hpp"
#include "engine/net/fault.hpp"
#include "engine/net/lru_cache.hpp"
#include "engine/net/sleeper.hpp"
#include "engine/net/task.hpp"

namespace weft::net {

struct HostAddresses {
  std::vector<Address> addresses;  // In the order to try them: IPv4 first, then the families in turn.
  Fault fault;
};

// One loop's host name look-ups, with a cache. Tasks that want the same name share one look-up.
class Resolver {
 public:
  Resolver(EventLoop& loop, const FetchSettings& settings);

  // `host` is canonical, and may be an IP literal.
  Task<HostAddresses> resolve(std::string host);

 private:
  struct Lookup;
  struct Cached {
    HostAddresses result;
    Instant expires;
  };

  // A burst beyond this would overflow the server's socket buffer. Further look-ups wait their turn.
  static constexpr size_t max_fresh_lookups = 64;
  static constexpr size_t max_cached_hosts = 100'000;

  Task<> run(std::shared_ptr<Lookup> lookup);
  void ask(const std::shared_ptr<Lookup>& lookup, RecordType type);
  Task<> await_replies(Lookup& lookup, Instant limit);
  Task<bool> answers_control_question();
  void remember(const Lookup& lookup);

  EventLoop& loop_;
  Duration first_timeout_;
  bool use_hosts_file_;
  DnsChannel channel_;
  LruCache<Cached> cache_{max_cached_hosts};
  std::unordered_map<std::string, std::shared_ptr<Lookup>> lookups_;
  size_t fresh_lookups_ = 0;
  WaitList turn_;
  std::string last_resolved_;
  struct Control;
  std::shared_ptr<Control> control_;
  TaskGroup tasks_;
};

}  // namespace weft::net
