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
    answered,     // Or failed: the Response says which.
    unanswered,   // The connection ended before the first byte of an answer.
    refused,      // The server says that it did nothing with the request.
    needs_http1,  // HTTP/2 does not work with this server.
  };

  Exchange(const Request& request, Response& result, BodyBudget& budget, Instant& limit)
      : response(result), reader(request, result), share(budget), deadline(limit) {}

  void feed(std::string_view bytes) {
    reader.allow_reserving(share.reservable_bytes());
    reader.feed(bytes);
    share.set(response.body.capacity() + response.wire_response.capacity());
  }

  // The wait is not the server's fault, so it moves the deadline.
  Task<> wait_for_memory() {
    const Duration waited = co_await share.wait_to_grow();
    deadline += waited;
  }

  void time_out() {
    reader.fail({Failure::timeout, response.status == 0 ? "no answer came within fetch.timeout"
                                                        : "the response did not end within fetch.timeout"});
  }

  Response& response;
  ResponseReader reader;
  BodyBudget::Share share;
  Instant& deadline;
};

// Where a thread receives bytes that it handles before its next wait.
inline std::span<char> scratch_buffer() {
  thread_local std::vector<char> buffer(64 << 10);
  return buffer;
}

}  // namespace weft::net
