#pragma once

#include <string>
#include <vector>

#include "engine/net/fetcher.hpp"
#include "tests/support/scoped_variable.hpp"

namespace weft::test {

// Loopback is allowed, and the environment's proxies are ignored.
Settings loopback_settings();

Request get(std::string url);

// A Fetcher whose loop runs only while a call here waits for it.
class Client {
 public:
  explicit Client(const Settings& settings = loopback_settings(), size_t max_connections = 1000)
      : context_(settings), fetcher_(loop_, context_, max_connections) {}

  Response fetch(std::string url) { return fetch(get(std::move(url))); }
  Response fetch(Request request);
  // All at once. The responses are in the order of the requests.
  std::vector<Response> fetch_all(std::vector<Request> requests);
  Resolution resolve(std::string url);
  void run_for(Duration duration);

  EventLoop& loop() { return loop_; }
  NetContext& context() { return context_; }
  Fetcher& fetcher() { return fetcher_; }

 private:
  NetContext context_;
  EventLoop loop_;
  Fetcher fetcher_;
};

// The body, or else the error, so that a failed expectation shows it.
std::string text_of(const Response& response);

}  // namespace weft::test
