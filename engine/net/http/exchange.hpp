#pragma once

#include <span>
#include <vector>

#include "engine/net/http/body_budget.hpp"
#include "engine/net/http/request_head.hpp"
#include "engine/net/http/response_reader.hpp"

namespace weft::net {

// One request and its response on a connection, in either version of HTTP.
struct Exchange {
  enum class End : uint8_t {
    answered,     // The Response holds the answer, or a failure that resending would not mend.
    unanswered,   // The connection ended before the first byte of an answer.
    refused,      // The server says that it did nothing with the request.
    needs_http1,  // HTTP/2 does not work with this server.
    // The same, but the Response holds the failure: the request has used up its time, or the server wants a
    // wait. Any retry is up to the scheduler.
    needs_http1_later,
  };

  Exchange(const Request& asked, Response& result, BodyBudget& budget, Instant& limit)
      : request(asked), response(result), reader(asked, result), share(budget), deadline(limit) {}

  void note_sent() const {
    if (request.sent && response.address) request.sent(*response.address);
  }

  void feed(std::string_view bytes) {
    reader.allow_reserving(share.reservable_bytes());
    reader.feed(bytes);
    share.set(response.body.capacity());
  }

  // The wait is not the server's fault, so its length is added to the deadline.
  Awaitable<> wait_for_memory() {
    const Duration waited = co_await share.wait_to_grow();
    deadline += waited;
  }

  void time_out() {
    reader.fail({Failure::timeout, response.status == 0 ? "no answer came within fetch.timeout"
                                                        : "the response did not end within fetch.timeout"});
  }

  const Request& request;
  Response& response;
  ResponseReader reader;
  BodyBudget::Share share;
  Instant& deadline;
};

// A receive buffer that all of a thread's connections share. Its contents must be used before the next wait.
inline std::span<char> scratch_buffer() {
  thread_local std::vector<char> buffer(64 << 10);
  return buffer;
}

}  // namespace weft::net
