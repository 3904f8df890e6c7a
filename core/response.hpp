#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/address.hpp"
#include "core/buffer.hpp"
#include "core/time.hpp"

namespace weft {

// Why a fetch gave no whole response, in as much detail as retrying needs.
enum class Failure : uint8_t {
  none,
  private_address,  // The address guard refused every address of the host.
  no_such_host,     // NXDOMAIN, or no address in the answer.
  dns_failed,       // This name got no usable answer, though the resolver answers others.
  resolver_down,    // The resolver answers nothing at all.
  refused,          // The host is there, and turned the connection down.
  unreachable,      // No route, or the connection could not be opened for a local reason.
  connect_timeout,
  tls_handshake,
  tls_certificate,
  issuer_unavailable,  // The certificate's issuer could not be downloaded, for a reason that may pass.
  proxy_down,          // The proxy itself can't be reached.
  proxy_refused,       // The proxy answered, and would not open the tunnel.
  timeout,             // The deadline passed after the connection was made.
  disconnected,        // The connection ended before the response did.
  protocol,            // Not HTTP, contradictory framing, or a head over the limit.
};

using HeaderList = std::vector<std::pair<std::string, std::string>>;

// The result of one request. With a failure, whatever had arrived is still here.
struct Response {
  Failure failure = Failure::none;
  std::string error;  // The failure in words, with no secret in it.
  std::optional<Address> address;
  WallTime started_at;
  Duration elapsed{};

  uint16_t status = 0;  // 0 if no head came.
  // Header values as raw bytes; empty if absent.
  std::string content_type;
  std::string content_encoding;  // Repeated headers are joined with commas.
  std::string location;
  std::string etag;
  std::string last_modified;
  std::string robots_tag;               // Each X-Robots-Tag header on a line of its own.
  std::string refresh;                  // The Refresh header.
  std::optional<Duration> retry_after;  // From seconds or a date; saturates at a year.
  bool cookies_offered = false;         // There was a Set-Cookie header.
  bool cookies_changed = false;         // The jar gained a cookie, or a new value.

  // All the headers, if the request asked for them. In place of its own Set-Cookie headers, the list has one
  // for each cookie of the jar that a script at this URL may read.
  HeaderList headers;

  Buffer body;                 // Without chunk framing, still in its content coding.
  bool body_declined = false;  // The request did not want this body, so it was not downloaded.
  bool body_capped = false;    // The body went on past the request's size limit.
  bool unclean_close = false;  // The body ended with its TLS connection, which sent no close_notify.
  uint64_t wire_bytes = 0;

  // These are filled only if the request asked for them. HTTP/2 exchanges are written in HTTP/1.1 form.
  std::string wire_request;  // Without the values of configured secrets.
  std::string wire_head;     // The final head, as it came.
};

}  // namespace weft
