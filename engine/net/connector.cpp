#include "engine/net/connector.hpp"

#include "engine/net/proxy/tunnel.hpp"

namespace weft::net {
namespace {

std::string literal_for(const Address& address) {
  return address.is_v4() ? address.str() : '[' + address.str() + ']';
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
  Connected connected = co_await open(request, deadline);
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

// A proxy is given the address that the guard checked. Given the name, it might resolve it to another
// address. So a proxy resolves names itself only when the guard is set to allow everything.
Awaitable<Connector::Route> Connector::find_route(UrlView url, bool trusted) {
  Route route;
  route.proxy = context_.proxies.choose(url, std::nullopt);
  const bool proxy_may_resolve = route.proxy != nullptr && context_.guard.allows_everything();
  if (proxy_may_resolve && route.proxy->prefers_names) co_return route;

  std::string host(url.host());
  HostAddresses found = co_await resolver_.resolve(std::move(host));
  if (found.fault) {
    if (route.proxy != nullptr)
      found.fault.error +=
          " (names are resolved here, not by the proxy, unless fetch.allow_addresses holds \"::/0\")";
    if (!proxy_may_resolve) route.fault = std::move(found.fault);
    co_return route;
  }
  for (const Address& address : found.addresses) {
    if (trusted || context_.guard.allows(address)) route.addresses.push_back(address);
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
  co_return addresses;
}

Awaitable<Connected> Connector::open(const Request& request, Instant& deadline) {
  const UrlView url(request.url);
  const Instant before_dns = Clock::now();
  Route route = co_await find_route(url, request.trusted);
  if (route.fault) co_return Connected{std::nullopt, false, route.first, std::move(route.fault)};
  deadline += Clock::now() - before_dns;

  auto late = route.late ? allowed_of(route.late, request.trusted) : Awaitable<std::vector<Address>>();
  Awaitable<Dialled> dialling =
      route.proxy != nullptr ? tunnel(route, url, deadline)
                             : dial(executor_, pool_, route.addresses, url.port(), deadline, std::move(late));
  Dialled dialled = co_await std::move(dialling);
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

// The addresses are tried in turn, each with half of the time that is left, and the last with all of it.
Awaitable<Dialled> Connector::tunnel(const Route& route, UrlView url, Instant deadline) {
  if (route.addresses.empty()) {
    std::string name(url.host());
    co_return co_await tunnel_to(*route.proxy, std::move(name), url.port(), deadline);
  }
  Dialled first_failure;
  for (const Address& address : route.addresses) {
    const Instant limit =
        &address == &route.addresses.back() ? deadline : deadline - (deadline - Clock::now()) / 2;
    std::string literal = literal_for(address);
    Dialled dialled = co_await tunnel_to(*route.proxy, std::move(literal), url.port(), limit);
    dialled.address = address;
    if (!dialled.fault || dialled.fault.failure == Failure::proxy_down) co_return dialled;
    if (!first_failure.fault) first_failure = std::move(dialled);
  }
  co_return first_failure;
}

Awaitable<Dialled> Connector::tunnel_to(const Proxy& proxy, std::string host, uint16_t port,
                                        Instant deadline) {
  const HostAddresses found = co_await resolver_.resolve(proxy.host);
  Dialled dialled;
  dialled.fault = found.fault;
  if (!dialled.fault) dialled = co_await dial(executor_, pool_, found.addresses, proxy.port, deadline);
  if (dialled.fault) {
    dialled.fault = {Failure::proxy_down, "the proxy is out of reach: " + dialled.fault.error};
  } else {
    dialled.fault = co_await open_tunnel(*dialled.stream, proxy, std::move(host), port, deadline);
  }
  dialled.address.reset();
  if (dialled.fault) dialled.stream.reset();
  co_return dialled;
}

}  // namespace weft::net
