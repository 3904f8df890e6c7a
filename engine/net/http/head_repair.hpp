#pragma once

#include <string>
#include <string_view>

// Real servers send heads that browsers accept and Beast does not. These functions stand between the two.
namespace weft::net {

bool is_token(std::string_view text);
constexpr bool is_control(char c) { return (static_cast<unsigned char>(c) < 0x20 && c != '\t') || c == 0x7F; }

// Where "HTTP/" begins, after the few stray bytes that browsers allow before it. `bytes.size()` if it may
// still come, and npos if this is not HTTP.
size_t find_status_line(std::string_view bytes);

// The length of the head, with its empty line; npos if that has not come yet. The first `searched` bytes are
// known not to hold all of it.
size_t find_head_end(std::string_view bytes, size_t searched);

struct RepairedHead {
  std::string text;        // In the strict grammar of RFC 9112.
  std::string_view error;  // Why no repair is safe; empty if one was.
  bool chunked = false;
  std::string transfer_codings;  // Those other than "chunked".
};

// `head` runs from the status line to the empty line. The framing headers come out once each, and agree. If
// they were in doubt, the result says "Connection: close".
RepairedHead repair_head(std::string_view head);

}  // namespace weft::net
