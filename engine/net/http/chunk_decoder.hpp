#pragma once

#include <cstdint>
#include <string_view>

namespace weft::net {

// Removes chunk framing (RFC 9112 7.1) from bytes that may arrive split at any point. Unlike Beast's parser,
// it also accepts bare LF, blanks around a size, and empty lines between chunks.
class ChunkDecoder {
 public:
  // Consumes framing from the front of `input`, then data up to the end of one chunk, which it returns.
  std::string_view next(std::string_view& input);

  bool failed() const { return state_ == State::failed; }
  bool finished() const { return state_ == State::finished; }
  // The last chunk has come, though perhaps not the trailers after it.
  bool has_all_data() const { return state_ >= State::trailer_start; }

 private:
  enum class State : uint8_t {
    failed,
    before_size,
    size,
    after_size,
    extension,
    data,
    after_data,
    trailer_start,
    trailer,
    finished
  };

  State after(char c);
  State after_size(char c) const;

  State state_ = State::before_size;
  uint64_t remaining_ = 0;
};

}  // namespace weft::net
