#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/address.hpp"

namespace weft::web {

struct HttpRequest {
  std::string method;
  std::string target;
  std::string host;  // Empty unless there is exactly one Host header.
};

struct HttpResponse {
  unsigned status = 200;
  std::string content_type;
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
  // For a body of unknown length. It is called whenever the client has taken all before, to append the next
  // part, which may be empty, and it returns false after the last. If it throws, the connection is reset, so
  // that the client can tell that the body is not whole.
  std::function<bool(std::string& part)> more_body;
};

// An HTTP/1.1 server for requests without bodies. A slow client holds no thread, and is dropped at a
// deadline.
class HttpServer {
 public:
  // Called on several threads at once, and must not throw.
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  // Listens at once; port 0 takes a free one. Throws Error if it can't.
  HttpServer(const Address& address, uint16_t port);
  ~HttpServer();

  uint16_t port() const;

  // Serves until SIGINT or SIGTERM, and returns the signal's number.
  int run(Handler handler);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft::web
