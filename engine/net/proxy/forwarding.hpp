#pragma once

#include "core/response.hpp"
#include "engine/net/fault.hpp"
#include "engine/net/http/response_head.hpp"

// When an HTTP proxy will not open a tunnel for an http URL, it is asked to forward each request instead
// (RFC 9112 3.2.2). The proxy then resolves the name itself, and its own error pages arrive where the site's
// responses do.
namespace weft::net {

// Whether a proxy that answers CONNECT with `status` has a rule against the tunnel, or lacks the method. A
// tunnel that merely failed does not count, or a site could have its name forwarded by refusing a connection.
bool forbids_tunnel(uint16_t status);

// What a proxy has done with the requests for one origin that it was asked to forward.
class Forwarding {
 public:
  // Keeps the proxy's own error pages from passing for the site's. One that concerns the whole origin turns
  // `response` into a failure. Any other, such as a rule against one URL, keeps its status and loses its
  // body, which may quote the request with its credentials.
  void screen(const ResponseHead& head, Response& response);

 private:
  bool has_reached_origin_ = false;
};

}  // namespace weft::net
