#include "engine/net/http/chunk_decoder.hpp"

#include "core/ascii.hpp"

namespace weft::net {

std::string_view ChunkDecoder::next(std::string_view& input) {
  while (!input.empty() && state_ != State::data && !failed() && !finished()) {
    state_ = after(input.front());
    input.remove_prefix(1);
  }
  if (state_ != State::data) return {};
  const std::string_view data = input.substr(0, remaining_);
  input.remove_prefix(data.size());
  remaining_ -= data.size();
  if (remaining_ == 0) state_ = State::after_data;
  return data;
}

ChunkDecoder::State ChunkDecoder::after(char c) {
  switch (state_) {
    case State::before_size:
      if (ascii::is_space(c)) return state_;
      if (ascii::hex_value(c) < 0) return State::failed;
      [[fallthrough]];
    case State::size:
      if (ascii::hex_value(c) < 0) return after_size(c);
      if (remaining_ >> 56 != 0) return State::failed;
      remaining_ = remaining_ * 16 + ascii::hex_value(c);
      return State::size;
    case State::after_size: return after_size(c);
    case State::extension: return c == '\n' ? after_size(c) : state_;
    case State::after_data:
      if (c == '\n') return State::before_size;
      return c == '\r' ? state_ : State::failed;
    case State::trailer_start:
      if (c == '\n') return State::finished;
      return c == '\r' ? state_ : State::trailer;
    case State::trailer: return c == '\n' ? State::trailer_start : state_;
    default: return state_;
  }
}

ChunkDecoder::State ChunkDecoder::after_size(char c) const {
  if (c == '\n') return remaining_ == 0 ? State::trailer_start : State::data;
  if (c == ';') return State::extension;
  return ascii::is_space(c) ? State::after_size : State::failed;
}

}  // namespace weft::net
