#pragma once

#include "engine/net/connector.hpp"
#include "engine/net/cookies/cookie_jar.hpp"

namespace weft::net {

// What the transfers of one loop share.
struct Client {
  Client(EventLoop& event_loop, NetContext::State& shared, size_t max_connections)
      : loop(event_loop),
        context(shared),
        connector(loop, context, max_connections),
        cookies(context.file_cookies),
        budget(loop) {}

  EventLoop& loop;
  NetContext::State& context;
  Connector connector;
  CookieJar cookies;
  BodyBudget budget;
};

// One request from start to end. It is sent again only if its connection, and not the request, was at fault.
class Transfer {
 public:
  Transfer(Client& client, Request request);

  Task<Response> run();

 private:
  Task<Exchange::End> attempt(bool on_new_connection);
  Task<> pause(Duration duration);
  void store_cookies(const ResponseHead& head);

  Client& client_;
  Request request_;
  Response response_;
  Instant started_;
  Instant deadline_;
};

}  // namespace weft::net
