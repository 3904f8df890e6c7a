#include "engine/net/connector.hpp"

#include "core/domain.hpp"
#include "engine/net/proxy/tunnel.hpp"

namespace weft::net {
namespace {

constexpr Duration unanswered_host_time = std::chrono::minutes(10);

std::string literal_for(const Address& address) {
  return address.is_v4() ? address.str() : '[' + address.str() + ']';
}

// A proxy may drop empty labels, and so read "127.0.0.1.." as an address that the guard has not seen.
bool is_public_name(std::string_view host) {
  return !is_private_name(host) && !host.starts_with('.') && host.find("..") == std::string_view::npos;
}

std::string_view advice_on_proxy_names(std::string_view host) {
  if (!is_public_name(host))
    return "; the proxy is asked to resolve a private name only if fetch.allow_addresses holds \"::/0\"";
  return "; if only the proxy can resolve it, set fetch.proxy_resolves=true";
}

Connected reusing(ConnectionPool::Handle handle) {
  const std::optional<Address> address = handle.address();
  return {std::move(handle), true, address};
}

}  // namespace

Connector::Connector(const Executor& executor, NetContext::State& context, size_t max_connections)
    : executor_(executor),
      context_(context),
      resolver_(executor, context.fetch, context.dns),
      pool_(executor, max_connections) {}

Awaitable<Resolution> Connector::resolve(std::string url) {
  const UrlView view(url);
  Route route = co_await find_route(view, false);
  if (route.fault.failure == Failure::private_address) route.fault = Fault();
  co_return Resolution{route.fault.failure, std::move(route.fault.error), route.first};
}

Awaitable<Connected> Connector::connect(const Request& request, Instant& deadline) {
  const std::string key = pool_key(request);
  if (auto handle = pool_.take(key)) co_return reusing(std::move(*handle));
  const bool may_share = offers_http2(UrlView(request.url));
  const bool first = may_share && opening_.try_emplace(key).second;
  if (may_share && !first) {
    const auto opened = std::make_shared<Timer>(executor_, (deadline - Clock::now()) / 4);
    opening_[key].push_back(opened);
    co_await opened->async_wait(use_nothrow_awaitable);
    if (auto handle = pool_.take(key)) co_return reusing(std::move(*handle));
  }
  Connected connected = co_await open(request, deadline, true);
  if (first) {
    for (const std::shared_ptr<Timer>& waiter : opening_[key]) waiter->cancel();
    opening_.erase(key);
  }
  co_return connected;
}

// A trusted request bypasses the address guard, so its connection must never be reused for an untrusted one.
std::string Connector::pool_key(const Request& request) {
  return std::string(UrlView(request.url).origin()).append(request.trusted ? " trusted" : "");
}

bool Connector::offers_http2(UrlView url) {
  return url.secure() && context_.fetch.http2 && without_http2_.find(url.origin()) == nullptr;
}

// The guard judges every address that is known here. A name without one is left to the proxy only if the user
// has said so, by fetch.proxy_resolves or by turning the guard off.
Awaitable<Connector::Route> Connector::find_route(UrlView url, bool trusted) {
  Route route;
  route.proxy = context_.proxies.choose(url, std::nullopt);
  const bool guard_is_off = context_.guard.allows_everything();
  const bool proxy_may_resolve =
      route.proxy != nullptr &&
      (guard_is_off || (context_.fetch.proxy_resolves && is_public_name(url.host())));
  if (proxy_may_resolve && leaves_to_proxy(*route.proxy, url.host())) co_return route;

  std::string host(url.host());
  HostAddresses found = co_await resolver_.resolve(std::move(host));
  if (found.fault && proxy_may_resolve) {
    if (found.fault.failure != Failure::no_such_host)
      unanswered_[url.host()] = Clock::now() + unanswered_host_time;
    co_return route;
  }
  if (found.fault) {
    route.fault = std::move(found.fault);
    if (route.proxy != nullptr) route.fault.error += advice_on_proxy_names(url.host());
    co_return route;
  }
  const auto allows = [&](const Address& address) { return trusted || context_.guard.allows(address); };
  for (const Address& address : found.addresses) {
    if (allows(address)) route.addresses.push_back(address);
  }
  for (const std::vector<Address>* list : {&found.surplus, &found.addresses}) {
    if (const auto refused = std::ranges::find_if_not(*list, allows); refused != list->end())
      route.refused = *refused;
  }
  route.late = std::move(found.late);
  if (route.addresses.empty() && route.late)
    route.addresses = co_await allowed_of(std::move(route.late), trusted);
  const Address first = route.addresses.empty() ? found.addresses.front() : route.addresses.front();
  if (route.addresses.empty()) route.fault = {Failure::private_address, AddressGuard::refusal(first)};
  route.first = first;
  route.proxy = context_.proxies.choose(url, first);
  co_return route;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a coroutine outlives its caller's arguments.
Awaitable<std::vector<Address>> Connector::allowed_of(std::shared_ptr<LateAnswer> late, bool trusted) {
  std::vector<Address> addresses = co_await late->wait();
  std::erase_if(addresses,
                [&](const Address& address) { return !trusted && !context_.guard.allows(address); });
  addresses.resize(std::min(addresses.size(), max_addresses_per_family));
  co_return addresses;
}

// Whether a host that the proxy may resolve goes to it without a look-up here.
bool Connector::leaves_to_proxy(const Proxy& proxy, std::string_view host) {
  if (is_ip_literal(host) || is_within(without_trailing_dot(host), "localhost")) return false;
  const Instant* until = unanswered_.find(host);
  return proxy.prefers_names || (until != nullptr && Clock::now() < *until);
}

Awaitable<Connected> Connector::open(const Request& request, Instant& deadline, bool may_reuse_forwarder) {
  const UrlView url(request.url);
  const Instant before_dns = Clock::now();
  Route route = co_await find_route(url, request.trusted);
  if (route.fault) co_return Connected{std::nullopt, false, route.first, std::move(route.fault)};
  deadline += Clock::now() - before_dns;
  if (is_forwarded(route, url)) co_return co_await forward(request, route, may_reuse_forwarder, deadline);

  auto late = route.late ? allowed_of(route.late, request.trusted) : Awaitable<std::vector<Address>>();
  Awaitable<Dialled> dialling =
      route.proxy != nullptr ? tunnel(route, url, deadline)
                             : dial(executor_, pool_, route.addresses, url.port(), deadline, std::move(late));
  Dialled dialled = co_await std::move(dialling);
  if (dialled.fault && is_forwarded(route, url)) co_return co_await forward(request, route, false, deadline);
  // A proxy's tunnels are tried in turn, so late addresses come last.
  if (dialled.fault.failure == Failure::proxy_refused && route.late) {
    const Instant before_wait = Clock::now();
    route.addresses = co_await allowed_of(route.late, request.trusted);
    deadline += Clock::now() - before_wait;
    if (!route.addresses.empty()) dialled = co_await tunnel(route, url, deadline);
  }
  if (!dialled.fault && url.secure()) {
    dialled.fault = co_await dialled.stream->start_tls(context_.tls, url, offers_http2(url), deadline);
  }
  if (dialled.fault) co_return Connected{std::nullopt, false, dialled.address, std::move(dialled.fault)};

  auto connection = dialled.stream->chose_http2()
                        ? make_http2_connection(executor_, std::move(dialled.stream))
                        : make_http1_connection(std::move(dialled.stream));
  co_return Connected{pool_.add(pool_key(request), std::move(connection), dialled.address), false,
                      dialled.address};
}

// The proxy is given the addresses that the guard checked, since it might resolve the name to others. They
// are tried in turn, each with half of the time that is left, and the last with all of it.
Awaitable<Dialled> Connector::tunnel(const Route& route, UrlView url, Instant deadline) {
  if (route.addresses.empty()) {
    std::string name(url.host());
    co_return co_await tunnel_to(*route.proxy, std::move(name), url, deadline);
  }
  Dialled first_failure;
  for (const Address& address : route.addresses) {
    const Instant limit =
        &address == &route.addresses.back() ? deadline : deadline - (deadline - Clock::now()) / 2;
    std::string literal = literal_for(address);
    Dialled dialled = co_await tunnel_to(*route.proxy, std::move(literal), url, limit);
    dialled.address = address;
    if (!dialled.fault || dialled.fault.failure == Failure::proxy_down || is_forwarded(route, url))
      co_return dialled;
    if (!first_failure.fault) first_failure = std::move(dialled);
  }
  co_return first_failure;
}

Awaitable<Dialled> Connector::tunnel_to(const Proxy& proxy, std::string host, UrlView url, Instant deadline) {
  Dialled dialled = co_await dial_proxy(proxy, deadline);
  if (dialled.fault) co_return dialled;
  TunnelResult result = co_await open_tunnel(*dialled.stream, proxy, std::move(host), url.port(), deadline);
  if (result.forbidden && !url.secure() && forwarded_.find(url.origin()) == nullptr)
    forwarded_[url.origin()] = Forwarding();
  dialled.fault = std::move(result.fault);
  if (dialled.fault) dialled.stream.reset();
  co_return dialled;
}

bool Connector::is_forwarded(const Route& route, UrlView url) {
  return route.proxy != nullptr && forwarded_.find(url.origin()) != nullptr;
}

// A forwarded request has to carry the name, because the proxy makes the Host header from it. The proxy may
// then pick any of the host's addresses, so the guard must allow them all.
Awaitable<Connected> Connector::forward(const Request& request, const Route& route, bool may_reuse,
                                        Instant& deadline) {
  std::optional<Address> refused = route.refused;
  if (!refused && route.late && !request.trusted) {
    const Instant before_wait = Clock::now();
    const std::vector<Address> late = co_await route.late->wait();
    deadline += Clock::now() - before_wait;
    for (const Address& address : late) {
      if (!context_.guard.allows(address)) refused = address;
    }
  }
  if (refused) {
    Fault refusal{Failure::private_address, AddressGuard::refusal(*refused)};
    co_return Connected{std::nullopt, false, refused, std::move(refusal)};
  }
  const std::string key = pool_key(request) + " forwarded";
  if (may_reuse) {
    if (auto handle = pool_.take(key))
      co_return Connected{std::move(handle), true, route.first, {}, route.proxy};
  }
  Dialled dialled = co_await dial_proxy(*route.proxy, deadline);
  if (dialled.fault) co_return Connected{std::nullopt, false, route.first, std::move(dialled.fault)};
  auto connection = make_http1_connection(std::move(dialled.stream));
  co_return Connected{
      pool_.add(key, std::move(connection), route.first), false, route.first, {}, route.proxy};
}

// The result has no address, because the one that is reported is the site's.
Awaitable<Dialled> Connector::dial_proxy(const Proxy& proxy, Instant deadline) {
  const HostAddresses found = co_await resolver_.search(proxy.host);
  Dialled dialled;
  dialled.fault = found.fault;
  if (!dialled.fault) dialled = co_await dial(executor_, pool_, found.addresses, proxy.port, deadline);
  if (dialled.fault)
    dialled.fault = {Failure::proxy_down, "the proxy is out of reach: " + dialled.fault.error};
  dialled.address.reset();
  co_return dialled;
}

}  // namespace weft::net
