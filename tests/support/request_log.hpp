#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/time.hpp"

namespace weft::test {

using Headers = std::vector<std::pair<std::string, std::string>>;

// A request as a server saw it.
struct LoggedRequest {
  std::string method;
  std::string host;  // From the Host header, without the port.
  std::string target;
  std::string version;  // "HTTP/1.1" or "HTTP/2.0"
  Headers headers;
  std::string address;      // The server's.
  uint64_t connection = 0;  // The same for requests that shared a connection.
  std::string server_name;  // From SNI.
  bool tls_resumed = false;
  // The request was sent no later than `arrived`, and the client had its answer no earlier than `finished`.
  // So a server that runs late can only make the client look more polite than it was.
  Instant arrived;
  Instant finished;

  std::string body;

  std::optional<std::string> header(std::string_view name) const;
};

using RequestLog = std::vector<LoggedRequest>;

// In order of arrival, for one host or all.
std::vector<std::string> targets(const RequestLog& log, std::string_view host = {});
RequestLog requests_for(const RequestLog& log, std::string_view target);

struct Politeness {
  Duration delay{};
  Duration ip_delay{};
  unsigned connections_per_host = 1;  // Above 1, `delay` and `ip_delay` can't be judged from a log.
  bool robots_first = true;
};

// Each breach that the log proves, on a line of its own; empty if there is none.
std::string audit_politeness(RequestLog log, const Politeness& rules);

}  // namespace weft::test
