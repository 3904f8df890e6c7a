#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/lru_cache.hpp"
#include "core/settings.hpp"
#include "engine/net/dns/dns_channel.hpp"
#include "engine/net/dns/late_answer.hpp"
#include "engine/net/dns/resolver_probe.hpp"
#include "engine/net/fault.hpp"

namespace weft::net {

// No more of a host's addresses than this are worth trying.
inline constexpr size_t max_addresses_per_family = 4;

struct HostAddresses {
  std::vector<Address> addresses;  // In the order to try them: IPv4 first, then the families in turn.
  std::vector<Address> surplus;    // The host's other addresses, if it has more than are worth trying.
  Fault fault;
  std::shared_ptr<LateAnswer> late;  // Set if the addresses of one family were not waited for.
};

// Resolves host names for one event loop, with a cache. Requests for the same name share one look-up.
class Resolver {
 public:
  Resolver(const Executor& executor, const FetchSettings& settings, SystemDns& system);

  // `host` is canonical, and may be an IP literal.
  Awaitable<HostAddresses> resolve(std::string host) { return look_up(std::move(host), Search::no); }
  // The same for a host that the user named, such as the proxy, which may be short for one in a search
  // domain. A crawled name is never completed like that, since it would lead into the user's network.
  Awaitable<HostAddresses> search(std::string host);

 private:
  struct Lookup;
  struct Cached {
    HostAddresses result;
    Instant expires;
  };

  // Only so many look-ups are started at once, since a larger burst would overflow the DNS server's socket
  // buffer. Further look-ups wait for a slot.
  struct Slots {
    size_t free = 0;
    Timer freed;
  };

  static constexpr size_t max_cached_hosts = 100'000;

  Awaitable<HostAddresses> look_up(std::string host, Search search);
  Awaitable<> run(std::shared_ptr<Lookup> lookup, Slots& slots);
  void ask(const std::shared_ptr<Lookup>& lookup, RecordType type);
  Awaitable<> await_replies(Lookup& lookup, Instant limit);
  void remember(const Lookup& lookup);

  Executor executor_;
  Duration first_timeout_;
  HostsFile* hosts_file_;  // Null if fetch.dns_servers is set.
  DnsChannel channel_;
  uint64_t cached_rereads_ = 0;  // What DnsChannel::refresh() last returned.
  LruCache<Cached> cache_{max_cached_hosts};
  std::unordered_map<std::string, std::shared_ptr<Lookup>> lookups_;
  // Names that have resolved before have slots of their own, so that they never wait behind dead ones.
  Slots for_new_names_;
  Slots for_known_names_;
  ResolverProbe probe_;
};

}  // namespace weft::net
