#pragma once

#include <functional>
#include <memory>

#include "engine/net/http/exchange.hpp"
#include "engine/net/stream.hpp"

namespace weft::net {

// An open connection to an origin, speaking some version of HTTP.
class Connection {
 public:
  virtual ~Connection() = default;

  // `head` is used only until the task first waits.
  virtual Task<Exchange::End> exchange(const RequestHead& head, Exchange& exchange) = 0;

  // How many exchanges it can carry at once; 0 if it takes no more.
  virtual size_t capacity() const = 0;

  // It has no user now. Until resume(), `on_end` is called if the server ends it, and may destroy it.
  virtual void rest(std::function<void()> on_end) = 0;
  // False if it turns out to have ended.
  virtual bool resume() = 0;
};

std::unique_ptr<Connection> make_http1_connection(std::unique_ptr<Stream> stream);
std::unique_ptr<Connection> make_http2_connection(EventLoop& loop, std::unique_ptr<Stream> stream);

}  // namespace weft::net
