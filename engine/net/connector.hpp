#pragma once

#include <string>
#include <unordered_map>

#include "engine/net/dialer.hpp"
#include "engine/net/dns/resolver.hpp"
#include "engine/net/net_context.hpp"
#include "engine/net/proxy/forwarding.hpp"

namespace weft::net {

struct Connected {
  std::optional<ConnectionPool::Handle> handle;  // Missing if there is a fault.
  bool reused = false;
  std::optional<Address> address;
  Fault fault;
  const Proxy* forwarder = nullptr;  // Set if the connection ends at this proxy, which forwards the request.
};

// Gets a connection for a request. It takes one from the pool, or opens one in these steps: DNS, the address
// guard, TCP, a proxy tunnel if there is a proxy, and TLS.
class Connector {
 public:
  Connector(const Executor& executor, NetContext::State& context, size_t max_connections);

  Awaitable<Resolution> resolve(std::string url);

  // The time spent on DNS is added to `deadline`, because DNS has its own time-outs and queue.
  Awaitable<Connected> connect(const Request& request, Instant& deadline);
  // Like connect(), but takes nothing from the pool, except with `may_reuse_forwarder` a connection to a
  // proxy that forwards requests. That has to come after DNS and the guard, since such a proxy resolves the
  // name again for each request.
  Awaitable<Connected> open(const Request& request, Instant& deadline, bool may_reuse_forwarder = false);

  void avoid_http2(const Request& request) { without_http2_[UrlView(request.url).origin()] = true; }
  Forwarding& forwarding(UrlView url) { return forwarded_[url.origin()]; }

 private:
  struct Route {
    const Proxy* proxy = nullptr;
    std::vector<Address> addresses;  // Those that the guard allows; none if the proxy is to find them.
    std::optional<Address> first;    // The address to report, even if the guard refused it.
    std::shared_ptr<LateAnswer> late;
    std::optional<Address> refused;  // Any one of the host's addresses that the guard refused.
    Fault fault;
  };

  static std::string pool_key(const Request& request);
  bool offers_http2(UrlView url);
  Awaitable<Route> find_route(UrlView url, bool trusted);
  Awaitable<std::vector<Address>> allowed_of(std::shared_ptr<LateAnswer> late, bool trusted);
  bool leaves_to_proxy(const Proxy& proxy, std::string_view host);

  Awaitable<Dialled> tunnel(const Route& route, UrlView url, Instant deadline);
  Awaitable<Dialled> tunnel_to(const Proxy& proxy, std::string host, UrlView url, Instant deadline);
  bool is_forwarded(const Route& route, UrlView url);
  Awaitable<Connected> forward(const Request& request, const Route& route, bool may_reuse, Instant& deadline);
  Awaitable<Dialled> dial_proxy(const Proxy& proxy, Instant deadline);

  Executor executor_;
  NetContext::State& context_;
  Resolver resolver_;
  ConnectionPool pool_;
  // The pool keys for which a connection that may turn out to be HTTP/2 is being opened. Other requests for
  // the same key wait on these timers in the hope of sharing it.
  std::unordered_map<std::string, std::vector<std::shared_ptr<Timer>>> opening_;
  LruCache<bool> without_http2_{16'384};
  // The http origins to which the proxy has forbidden a tunnel. Each origin is asked for separately, so that
  // a rule against one site does not weaken the guard for the others.
  LruCache<Forwarding> forwarded_{16'384};
  // The hosts that DNS gave no answer for, and until when they go to the proxy without that wait.
  LruCache<Instant> unanswered_{16'384};
};

}  // namespace weft::net
