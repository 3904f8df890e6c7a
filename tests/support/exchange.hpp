#pragma once

#include <functional>

#include "tests/support/reply.hpp"

struct ssl_st;

namespace weft::test {

// One connection to an HttpServer, as a handler sees it. When the handler returns, the connection waits for
// its next request unless it was closed. Calls that return false have found the client or the server gone.
class Exchange {
 public:
  const LoggedRequest& request() const { return request_; }
  ssl_st* tls() const { return tls_; }  // Null without TLS.

  bool reply(const Reply& reply);
  bool write(std::string_view raw_bytes);
  bool drip(std::string_view raw_bytes, Duration pause, size_t bytes_at_a_time = 1);
  bool sleep(Duration duration);
  void hang();  // Until the client leaves.

  void close();  // With close_notify, under TLS.
  void drop();   // Without.
  void reset();  // With a TCP reset.

 private:
  friend class HttpServer;
  Exchange(int socket, ssl_st* tls) : socket_(socket), tls_(tls) {}
  bool read_more();
  bool read_request();

  int socket_;
  ssl_st* tls_;
  bool open_ = true;
  std::string unread_;
  LoggedRequest request_;
  std::function<void(Instant)> note_finish_;
};

using Handler = std::function<void(Exchange&)>;

}  // namespace weft::test
