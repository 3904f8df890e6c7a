#pragma once

#include <string>
#include <string_view>

// Real servers send response heads that browsers accept and Beast's parser refuses. These functions rewrite
// such a head into one that Beast accepts. docs/network.md lists the cases.
namespace weft::net {

bool is_token(std::string_view text);
constexpr bool is_control(char c) { return (static_cast<unsigned char>(c) < 0x20 && c != '\t') || c == 0x7F; }

// Returns the offset of "HTTP/", skipping the few stray bytes that browsers allow before it. Returns
// `bytes.size()` if more bytes are needed to tell, and npos if this is not HTTP.
size_t find_status_line(std::string_view bytes);

// Returns the length of the head, including its empty line, or npos if that line has not arrived. The search
// skips the first `searched` bytes, which an earlier call has looked at.
size_t find_head_end(std::string_view bytes, size_t searched);

struct RepairedHead {
  std::string text;        // In the strict grammar of RFC 9112.
  std::string_view error;  // Why the head cannot safely be repaired; empty on success.
  bool chunked = false;
  std::string transfer_codings;  // Those other than "chunked".
};

// `head` runs from the status line to the empty line. The result has at most one of Content-Length and
// Transfer-Encoding. If the original left the end of the body in doubt, it says "Connection: close".
RepairedHead repair_head(std::string_view head);

}  // namespace weft::net
