#include "engine/net/proxy/forwarding.hpp"

#include <fmt/core.h>

#include "engine/net/proxy/proxy.hpp"

namespace weft::net {
namespace {

void replace_with(Fault fault, Response& response) {
  response = {.failure = fault.failure, .error = std::move(fault.error), .address = response.address};
}

}  // namespace

bool forbids_tunnel(uint16_t status) {
  return status == 400 || status == 403 || status == 404 || status == 405 || status == 501;
}

void Forwarding::screen(const ResponseHead& head, Response& response) {
  const uint16_t status = response.status;
  if (status == 0) return;
  if (status == 407 || (status == 401 && head.made_by_proxy))
    return replace_with(bad_credentials(), response);
  if (status < 400 || !head.made_by_proxy) {
    has_reached_origin_ = true;
    return;
  }
  // A site's own cache may mark its pages as a proxy does, so a request for a rest is passed on.
  const bool asks_for_rest = status == 429 || response.retry_after;
  // Squid answers 503 when it cannot resolve or connect, and tinyproxy 500.
  if (!asks_for_rest && (!has_reached_origin_ || status == 500 || status == 503)) {
    return replace_with(
        {Failure::proxy_refused, fmt::format("the proxy answered {} in place of the site", status)},
        response);
  }
  response.body.clear();
  response.body_declined = true;
}

}  // namespace weft::net
