#include "tests/net/client.hpp"

namespace weft::test {

Settings loopback_settings() {
  Settings settings;
  settings.fetch.allow_addresses = {"127.0.0.0/8", "::1"};
  settings.fetch.proxy = "";
  return settings;
}

Request get(std::string url) { return {.url = std::move(url), .max_body_bytes = 10 << 20}; }

Response Client::fetch(Request request) { return std::move(fetch_all({std::move(request)}).front()); }

std::vector<Response> Client::fetch_all(std::vector<Request> requests) {
  std::vector<Response> responses(requests.size());
  size_t open = requests.size();
  for (size_t i = 0; i < requests.size(); ++i) {
    fetcher_.fetch(std::move(requests[i]), [&, i](Response response) {
      responses[i] = std::move(response);
      if (--open == 0) loop_.stop();
    });
  }
  loop_.run();
  return responses;
}

Resolution Client::resolve(std::string url) {
  Resolution result;
  fetcher_.resolve(std::move(url), [&](Resolution resolution) {
    result = std::move(resolution);
    loop_.stop();
  });
  loop_.run();
  return result;
}

void Client::run_for(Duration duration) {
  loop_.set_alarm(Clock::now() + duration, [this] { loop_.stop(); });
  loop_.run();
}

std::string text_of(const Response& response) {
  return response.failure == Failure::none ? std::string(response.body.view()) : "failed: " + response.error;
}

}  // namespace weft::test
