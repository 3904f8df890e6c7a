#pragma once

#include <string>
#include <unordered_map>

#include "engine/net/dialer.hpp"
#include "engine/net/dns/resolver.hpp"
#include "engine/net/net_context.hpp"

namespace weft::net {

struct Connected {
  std::optional<ConnectionPool::Handle> handle;  // Missing if there is a fault.
  bool reused = false;
  std::optional<Address> address;
  Fault fault;
};

// Gets a connection for a request. It takes one from the pool, or opens one in these steps: DNS, the address
// guard, TCP, a proxy tunnel if there is a proxy, and TLS.
class Connector {
 public:
  Connector(const Executor& executor, NetContext::State& context, size_t max_connections);

  Awaitable<Resolution> resolve(std::string url);

  // The time spent on DNS is added to `deadline`, because DNS has its own time-outs and queue.
  Awaitable<Connected> connect(const Request& request, Instant& deadline);
  // Like connect(), but never takes a connection from the pool.
  Awaitable<Connected> open(const Request& request, Instant& deadline);

  void avoid_http2(const Request& request) { without_http2_[UrlView(request.url).origin()] = true; }

 private:
  struct Route {
    const Proxy* proxy = nullptr;
    std::vector<Address> addresses;  // Those that the guard allows; none if the proxy is to find them.
    std::optional<Address> first;    // The address to report, even if the guard refused it.
    std::shared_ptr<LateAnswer> late;
    Fault fault;
  };

  static std::string pool_key(const Request& request);
  bool offers_http2(UrlView url);
  Awaitable<Route> find_route(UrlView url, bool trusted);
  Awaitable<std::vector<Address>> allowed_of(std::shared_ptr<LateAnswer> late, bool trusted);

  Awaitable<Dialled> tunnel(const Route& route, UrlView url, Instant deadline);
  Awaitable<Dialled> tunnel_to(const Proxy& proxy, std::string host, uint16_t port, Instant deadline);

  Executor executor_;
  NetContext::State& context_;
  Resolver resolver_;
  ConnectionPool pool_;
  // The pool keys for which a connection that may turn out to be HTTP/2 is being opened. Other requests for
  // the same key wait on these timers in the hope of sharing it.
  std::unordered_map<std::string, std::vector<std::shared_ptr<Timer>>> opening_;
  LruCache<bool> without_http2_{16'384};
};

}  // namespace weft::net
