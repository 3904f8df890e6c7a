#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::net {

// The result of one non-blocking read, write or handshake step. Under TLS a read may have to wait until the
// socket is writable, and a write until it is readable, so the result says which to wait for.
struct IoResult {
  enum class State : uint8_t {
    ok,
    wants_read,
    wants_write,
    closed,     // The server closed the connection in the proper way.
    truncated,  // The server closed a TLS connection without sending close_notify.
    broken,     // The connection was reset, or TLS reported an error.
  };

  bool ok() const { return state == State::ok; }
  bool blocked() const { return state == State::wants_read || state == State::wants_write; }

  State state = State::ok;
  size_t bytes = 0;
};

}  // namespace weft::net
