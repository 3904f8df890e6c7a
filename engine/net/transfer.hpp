#pragma once

#include "engine/net/connector.hpp"
#include "engine/net/cookies/cookie_jar.hpp"
#include "engine/net/issuer_downloader.hpp"

namespace weft::net {

// The state that all transfers on one event loop share.
struct Client {
  Client(const Executor& loop_executor, NetContext::State& shared, size_t max_connections)
      : executor(loop_executor),
        context(shared),
        connector(executor, context, max_connections),
        cookies(context.file_cookies),
        budget(executor),
        issuers(*this) {}

  Executor executor;
  NetContext::State& context;
  Connector connector;
  CookieJar cookies;
  BodyBudget budget;
  IssuerDownloader issuers;
};

// Carries one request from start to end. It sends the request again only when the connection was at fault,
// as when the server had already closed a kept-alive one. All other retries are up to the scheduler.
class Transfer {
 public:
  Transfer(Client& client, Request request);

  // A coroutine's frame has room for every value in its body, so a request and its response are only kept
  // here.
  const Request& request() const { return request_; }
  Response& response() { return response_; }

  Awaitable<> run(Duration timeout);
  // Brings the deadline forward to now, and returns true. The caller must then cancel the coroutine's wait.
  // It does nothing to a transfer that is waiting for its turn, or is well into a download.
  bool expire();

 private:
  Awaitable<Exchange::End> attempt(bool on_new_connection);
  void forget_response() { response_ = Response(); }
  bool may_download_issuer(const Fault& fault) const;
  Awaitable<> download_issuer(std::string url);
  RequestHead head_for(const std::optional<Address>& address);
  Awaitable<> pause(Duration duration);
  Instant stop_clock();
  void discount_time_since(Instant start);
  bool uses_cookies() const {
    return request_.credentials == Credentials::all || request_.credentials == Credentials::no_secrets;
  }
  void list_cookies_for_scripts();
  void store_cookies(const ResponseHead& head);

  Client& client_;
  Request request_;
  Response response_;
  Instant started_;
  Instant deadline_;
  size_t issuers_downloaded_ = 0;
  bool is_paused_ = false;
  bool has_expired_ = false;
};

}  // namespace weft::net
