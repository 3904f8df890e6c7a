#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/response.hpp"

namespace weft::net {

// What a head says beyond the fields of Response.
struct ResponseHead {
  std::string error;  // Empty if the head could be read.
  uint16_t status = 0;
  bool chunked = false;
  std::optional<uint64_t> body_bytes;  // With neither this nor chunks, the body runs until the close.
  bool keep_alive = false;
  std::vector<std::string> set_cookies;

  bool interim() const { return status < 200; }
};

// Repairs and parses `head`, from its status line to its empty line. A final head fills in `response`.
ResponseHead parse_response_head(std::string_view head, Response& response);

}  // namespace weft::net
