#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/response.hpp"

namespace weft::net {

// The parts of a response head that only the network code needs. The rest goes straight into the Response.
struct ResponseHead {
  std::string error;  // Empty if the head could be read.
  uint16_t status = 0;
  bool chunked = false;
  std::optional<uint64_t> body_bytes;  // If unset and not chunked, the body ends when the connection does.
  bool keep_alive = false;
  std::vector<std::string> set_cookies;
  bool made_by_proxy = false;  // It is marked as an error page that a proxy made up.

  bool interim() const { return status < 200; }
};

// Repairs and parses `head`, which runs from the status line to the empty line. It fills in `response`,
// unless the status is 1xx. With `keep_headers`, that gets a list of all the headers but Set-Cookie.
ResponseHead parse_response_head(std::string_view head, Response& response, bool keep_headers = false);

}  // namespace weft::net
