#pragma once

#include <string>

#include "engine/net/proxy/proxy.hpp"
#include "engine/net/stream.hpp"

namespace weft::net {

// Asks the proxy at the other end of `stream` to connect it onward, by HTTP CONNECT or SOCKS5. `host` is a
// name or an IP literal. Errors never quote the proxy's reply, because it might echo the credentials.
Awaitable<Fault> open_tunnel(Stream& stream, const Proxy& proxy, std::string host, uint16_t port,
                             Instant deadline);

}  // namespace weft::net
