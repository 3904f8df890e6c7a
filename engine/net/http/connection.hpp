#pragma once

#include <functional>
#include <memory>

#include "engine/net/http/exchange.hpp"
#include "engine/net/stream.hpp"

namespace weft::net {

// An open connection to an origin, speaking some version of HTTP. The pool owns it. Its completion handlers
// hold weak pointers, because the pool may close it while one of them is queued to run.
class Connection {
 public:
  virtual ~Connection() = default;

  // `head` is used only until the coroutine first waits.
  virtual Awaitable<Exchange::End> exchange(const RequestHead& head, Exchange& exchange) = 0;

  // How many exchanges it can carry at once; 0 if it takes no more.
  virtual size_t capacity() const = 0;

  // Called when no request is using the connection. If the server ends it before end_idle(), it calls
  // `on_end`, which may destroy it.
  virtual void begin_idle(std::function<void()> on_end) = 0;
  // Returns false if the connection turns out to have ended.
  virtual bool end_idle() = 0;
};

std::shared_ptr<Connection> make_http1_connection(std::shared_ptr<Stream> stream);
std::shared_ptr<Connection> make_http2_connection(const Executor& executor, std::shared_ptr<Stream> stream);

}  // namespace weft::net
