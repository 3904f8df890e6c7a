#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/net/fault.hpp"
#include "engine/net/fetcher.hpp"
#include "engine/net/http/chunk_decoder.hpp"
#include "engine/net/http/response_head.hpp"

namespace weft::net {

// Builds a Response from the bytes of an HTTP/1 answer to a GET. It has no socket, and the result does not
// depend on how the bytes are split.
class ResponseReader {
 public:
  static constexpr size_t max_head_bytes = 256 << 10;  // Including any 1xx responses before it.
  static constexpr size_t max_drained_bytes = 16 << 10;

  ResponseReader(const Request& request, Response& response) : request_(request), response_(response) {}

  // Sets how much of the body may be allocated in advance, when the head announces its length.
  void allow_reserving(size_t bytes) { max_reserved_bytes_ = bytes; }

  void feed(std::string_view bytes);

  // Returns space at the end of the body, so that the caller can receive straight into it and then call
  // commit(), which saves a copy. It is empty if the next bytes have to go through feed().
  std::span<char> room();
  void commit(size_t bytes);

  // Says that no more bytes will come. `orderly` is false if TLS was cut off without close_notify.
  void finish(bool orderly);
  // Ends the response with a failure, unless it is complete already.
  void fail(Fault fault);

  bool done() const { return state_ == State::done; }
  // True when the caller has all that it wants, and the rest (an unwanted body, or trailers) is read only so
  // that the connection can be reused.
  bool draining() const {
    return state_ == State::body && (response_.body_declined || chunks_.has_all_data());
  }
  // True if the message ended exactly where its framing said, and the server keeps the connection open.
  bool reusable() const { return reusable_; }
  const ResponseHead& head() const { return head_; }

 private:
  enum class State : uint8_t { head, body, done };

  void read_head(std::string_view& bytes);
  void accept_head(std::string_view text);
  void begin_body();
  void read_plain(std::string_view& bytes);
  void read_chunk(std::string_view& bytes);
  void store(std::string_view data);
  void complete();

  const Request& request_;
  Response& response_;
  State state_ = State::head;
  ResponseHead head_;
  std::string partial_head_;
  size_t interim_bytes_ = 0;
  size_t max_reserved_bytes_ = 0;
  ChunkDecoder chunks_;
  uint64_t data_bytes_ = 0;
  uint64_t framing_bytes_ = 0;
  bool reusable_ = false;
};

}  // namespace weft::net
