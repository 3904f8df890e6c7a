#pragma once

#include <fmt/core.h>
#include <zstd.h>

#include "tests/support/exchange.hpp"

// Ways of sending a body that archives and replay tools have trouble with.
namespace weft::test {

// An HTML page in chunks of `step` bytes.
inline Handler chunked(const std::string& body, size_t step, const std::string& extra_header = "") {
  std::string wire =
      "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\n" + extra_header + "\r\n";
  for (size_t at = 0; at < body.size(); at += step)
    wire += fmt::format("{:x};note\r\n{}\r\n", body.substr(at, step).size(), body.substr(at, step));
  return [bytes = wire + "0\r\nTrailer: 1\r\n\r\n"](Exchange& exchange) { exchange.write(bytes); };
}

inline Reply in_zstd(Reply reply) {
  std::string packed(ZSTD_compressBound(reply.body.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), reply.body.data(), reply.body.size(), 1));
  reply.body = packed;
  return reply.with("Content-Encoding", "zstd");
}

// In zstd if that is offered, and otherwise in gzip.
inline Handler in_preferred_coding(const Reply& reply) {
  return [reply](Exchange& exchange) {
    if (exchange.request().header("Accept-Encoding").value_or("").find("zstd") != std::string::npos) {
      exchange.reply(in_zstd(reply));
    } else {
      exchange.reply(Reply{.body = gzipped(reply.body), .content_type = reply.content_type}.with(
          "Content-Encoding", "gzip"));
    }
  };
}

}  // namespace weft::test
