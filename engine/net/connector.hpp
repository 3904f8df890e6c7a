#pragma once

#include <string>
#include <unordered_map>

#include "engine/net/dialer.hpp"
#include "engine/net/dns/resolver.hpp"
#include "engine/net/net_context.hpp"

namespace weft::net {

struct Connected {
  std::optional<ConnectionPool::Lease> lease;  // Missing if there is a fault.
  bool reused = false;
  std::optional<Address> address;
  Fault fault;
};

// Finds a request its connection: one from the pool, or a new one by DNS, the guard, TCP, a proxy and TLS.
class Connector {
 public:
  Connector(EventLoop& loop, NetContext::State& context, size_t max_connections);

  Task<Resolution> resolve(std::string url);

  // Time in DNS, which has its own limits and queue, moves the deadline.
  Task<Connected> connect(const Request& request, Instant& deadline);
  // The same, but always a new one.
  Task<Connected> open(const Request& request, Instant& deadline);

  void avoid_http2(const Request& request) { without_http2_[UrlView(request.url).origin()] = true; }

 private:
  struct Route {
    const Proxy* proxy = nullptr;
    std::vector<Address> addresses;  // Those that the guard allows; none if the proxy is to find them.
    std::optional<Address> first;
    Fault fault;
  };

  static std::string pool_key(const Request& request);
  bool offers_http2(UrlView url);
  Task<Route> find_route(UrlView url, bool trusted);

  Task<Dialled> tunnel(const Route& route, UrlView url, Instant deadline);
  Task<Dialled> tunnel_to(const Proxy& proxy, std::string host, uint16_t port, Instant deadline);

  EventLoop& loop_;
  NetContext::State& context_;
  Resolver resolver_;
  ConnectionPool pool_;
  // Requests that wait to learn whether a connection being opened can carry them too.
  std::unordered_map<std::string, WaitList> opening_;
  LruCache<bool> without_http2_{16'384};
};

}  // namespace weft::net
