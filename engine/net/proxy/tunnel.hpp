#pragma once

#include <string>

#include "engine/net/proxy/proxy.hpp"
#include "engine/net/stream.hpp"

namespace weft::net {

struct TunnelResult {
  Fault fault;
  bool forbidden =
      false;  // An HTTP proxy has a rule against this tunnel, so it may forward requests instead.
};

// Asks the proxy at the other end of `stream` to connect it onward, by HTTP CONNECT or SOCKS5. `host` is a
// name or an IP literal. Errors never quote the proxy's reply, because it might echo the credentials.
Awaitable<TunnelResult> open_tunnel(Stream& stream, const Proxy& proxy, std::string host, uint16_t port,
                                    Instant deadline);

}  // namespace weft::net
