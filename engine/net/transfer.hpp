#pragma once

#include "engine/net/connector.hpp"
#include "engine/net/cookies/cookie_jar.hpp"

namespace weft::net {

// The state that all transfers on one event loop share.
struct Client {
  Client(const Executor& loop_executor, NetContext::State& shared, size_t max_connections)
      : executor(loop_executor),
        context(shared),
        connector(executor, context, max_connections),
        cookies(context.file_cookies),
        budget(executor) {}

  Executor executor;
  NetContext::State& context;
  Connector connector;
  CookieJar cookies;
  BodyBudget budget;
};

// Carries one request from start to end. It sends the request again only when the connection was at fault,
// as when the server had already closed a kept-alive one. All other retries are up to the scheduler.
class Transfer {
 public:
  Transfer(Client& client, Request request);

  Awaitable<Response> run();

 private:
  Awaitable<Exchange::End> attempt(bool on_new_connection);
  Awaitable<> pause(Duration duration);
  void store_cookies(const ResponseHead& head);

  Client& client_;
  Request request_;
  Response response_;
  Instant started_;
  Instant deadline_;
};

}  // namespace weft::net
