#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "synthetic/certificate.hpp"
#include "tests/support/exchange.hpp"
#include "tests/support/process.hpp"

struct ssl_ctx_st;

namespace weft::test {

struct HttpServerOptions {
  std::string address = "127.0.0.1";  // Any 127.x.y.z, or ::1.
  uint16_t port = 0;
  std::optional<synthetic::Certificate> certificate;  // Turns TLS on.
  std::function<void(ssl_ctx_st*)> configure_tls;
};

// A scripted HTTP/1.1 server with a thread for each connection, listening from construction. Routes may
// change while it runs; handlers run concurrently. What no route matches gets a 404.
//
// Nearly every crawl tries /sitemap.xml, and few tests are about that. Unless it has a route of its own, that
// request gets a 404 and is left out of the log.
class HttpServer {
 public:
  explicit HttpServer(HttpServerOptions options = {});
  ~HttpServer();

  // A route is "/target" on any host or "a.test/target" on one; the query must match too.
  void on(const std::string& route, Handler handler);
  void on(const std::string& route, const Reply& reply);
  // Gives each reply once, and the last for ever.
  void in_turn(const std::string& route, std::vector<Reply> replies);
  void otherwise(Handler handler);

  uint16_t port() const { return port_.number(); }
  std::string url(std::string_view target = "/") const;
  std::string url(std::string_view host, std::string_view target) const;

  RequestLog log() const;
  size_t hits(std::string_view target) const;
  uint64_t connections() const;  // Accepted so far.

  // Ends all connections and refuses new ones, keeping the port for `start`.
  void stop();
  void start();

 private:
  void accept_connections();
  void serve(int socket, uint64_t number);
  Handler admit(Exchange& exchange);

  HttpServerOptions options_;
  ReservedPort port_;
  std::shared_ptr<ssl_ctx_st> tls_;
  synthetic::Descriptor listener_;
  std::thread acceptor_;

  mutable std::mutex mutex_;
  std::condition_variable connection_ended_;
  std::set<int> open_sockets_;
  uint64_t connections_ = 0;
  std::map<std::string, Handler> routes_;
  RequestLog log_;
};

}  // namespace weft::test
