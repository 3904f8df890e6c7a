// Everything that we parse from the network below the body: responses, cookies and DNS answers.

#include <cassert>

#include "engine/net/cookies/cookie_jar.hpp"
#include "engine/net/dns/dns_message.hpp"
#include "engine/net/http/head_repair.hpp"
#include "engine/net/http/request_head.hpp"
#include "tests/net/read_in_pieces.hpp"

namespace {

using namespace weft;

void check_response(std::string_view bytes, uint8_t choices) {
  Request request{.max_body_bytes = (choices & 1) != 0 ? 5U : 1U << 20, .keep_wire = (choices & 2) != 0};
  if ((choices & 4) != 0) request.wants_body = [](const Response& head) { return head.status == 200; };
  const test::Reading whole = test::read_in_pieces(bytes, request, [&] { return bytes.size(); });
  assert(test::read_in_pieces(bytes, request, [&] { return 1 + (choices >> 3); }) == whole);
  assert(whole.response.body.size() <= request.max_body_bytes);
  assert(!whole.reusable || whole.response.failure == Failure::none);
  assert(!whole.response.error.starts_with("the head is malformed"));  // Beast takes every repaired head.
}

// Neither a cookie nor a validator may add a line to the next request.
void check_next_request(std::string_view bytes) {
  const Request request{.url = "https://a.b.test/c/d", .if_none_match = std::string(bytes)};
  const UrlView url(request.url);
  net::CookieJar jar;
  jar.store(bytes, url, {});
  const net::RequestHead head(request, "weft", {}, jar.cookies_for(url, {}));
  const std::string text = head.text();
  assert(std::count_if(text.begin(), text.end(), net::is_control) == 2 * (std::ssize(head.fields()) + 3));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const std::string_view bytes(reinterpret_cast<const char*>(data) + 1, size - 1);
  // The prefixes take the fuzzer straight to the fields and to the chunks.
  for (const char* prefix :
       {"", "HTTP/1.1 200 OK\r\n", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"}) {
    check_response(prefix + std::string(bytes), data[0]);
  }
  check_next_request(bytes);
  net::read_address_records(bytes);
  return 0;
}
