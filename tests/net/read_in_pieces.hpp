#pragma once

#include <algorithm>
#include <tuple>

#include "engine/net/http/response_reader.hpp"

namespace weft::test {

struct Reading {
  // All that must not depend on how the bytes were split.
  auto essence() const {
    const Response& r = response;
    return std::tuple(reusable, r.failure, r.error, r.status, r.content_type, r.content_encoding, r.location,
                      r.etag, r.body.view(), r.body_capped, r.body_declined, r.wire_head);
  }
  bool operator==(const Reading& other) const { return essence() == other.essence(); }

  Response response;
  bool reusable = false;
};

// Hands `bytes` to a reader as a connection would, in pieces of `next_size()`, and then closes.
template <typename NextSize>
Reading read_in_pieces(std::string_view bytes, const Request& request, const NextSize& next_size) {
  Reading reading;
  net::ResponseReader reader(request, reading.response);
  reader.allow_reserving(100'000);
  while (!bytes.empty() && !reader.done()) {
    const std::span<char> room = reader.room();
    std::string_view piece = bytes.substr(0, next_size());
    if (room.empty()) {
      reader.feed(piece);
    } else {
      piece = piece.substr(0, room.size());
      std::copy(piece.begin(), piece.end(), room.begin());
      reader.commit(piece.size());
    }
    bytes.remove_prefix(piece.size());
  }
  reader.finish(true);
  reading.reusable = reader.reusable() && bytes.empty();
  return reading;
}

}  // namespace weft::test
