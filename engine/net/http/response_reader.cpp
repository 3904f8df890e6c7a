#include "engine/net/http/response_reader.hpp"

#include "core/ascii.hpp"
#include "engine/net/http/head_repair.hpp"

namespace weft::net {
namespace {

constexpr size_t min_room_bytes = 32 << 10;

}  // namespace

void ResponseReader::feed(std::string_view bytes) {
  response_.wire_bytes += bytes.size();
  while (!bytes.empty() && !done()) {
    if (state_ == State::head) {
      read_head(bytes);
    } else if (head_.chunked) {
      read_chunk(bytes);
    } else {
      read_plain(bytes);
    }
  }
  // Whatever follows a response must never be taken for the answer to the next request.
  if (!bytes.empty()) reusable_ = false;
}

// The room is a byte larger than the rest of the body, so that a server that sends too much is noticed.
std::span<char> ResponseReader::room() {
  if (state_ != State::body || !head_.body_bytes || response_.body_declined) return {};
  Buffer& body = response_.body;
  const uint64_t wanted = std::min<uint64_t>(*head_.body_bytes, request_.max_body_bytes) - body.size() + 1;
  const size_t size = std::min<uint64_t>(wanted, body.capacity() - body.size());
  if (size < wanted && size < min_room_bytes) return {};
  return {body.prepare(size), size};
}

void ResponseReader::commit(size_t bytes) {
  const uint64_t announced = head_.body_bytes.value_or(0);
  response_.wire_bytes += bytes;
  data_bytes_ += bytes;
  response_.body.commit(bytes);
  response_.body.truncate(std::min<uint64_t>(announced, request_.max_body_bytes));
  if (std::min(data_bytes_, announced) > request_.max_body_bytes) {
    response_.body_capped = true;
    state_ = State::done;
  } else if (data_bytes_ >= announced) {
    complete();
    reusable_ &= data_bytes_ == announced;
  }
}

void ResponseReader::finish(bool orderly) {
  if (state_ == State::body && !head_.chunked && !head_.body_bytes) {
    response_.unclean_close = !orderly;
    state_ = State::done;
  }
  fail({Failure::disconnected, response_.wire_bytes == 0
                                   ? "the server closed the connection without an answer"
                                   : "the connection ended before the response did"});
}

void ResponseReader::fail(Fault fault) {
  if (!done() && !draining()) {
    response_.failure = fault.failure;
    response_.error = std::move(fault.error);
  }
  state_ = State::done;
}

void ResponseReader::read_head(std::string_view& bytes) {
  const size_t earlier = partial_head_.size();
  std::string_view text = bytes.substr(0, max_head_bytes - interim_bytes_ - earlier);
  if (earlier > 0) text = partial_head_.append(text);
  const size_t start = find_status_line(text);
  if (start == npos) return fail({Failure::protocol, "the answer is not HTTP"});

  const size_t length = find_head_end(text.substr(start), earlier - std::min(earlier, start));
  if (length != npos) {
    bytes.remove_prefix(start + length - earlier);
    interim_bytes_ += start + length;
    accept_head(text.substr(start, length));
    std::string().swap(partial_head_);
  } else if (interim_bytes_ + text.size() == max_head_bytes) {
    fail({Failure::protocol, "the response head is larger than 256 KiB"});
  } else {
    if (earlier == 0) partial_head_ = text;
    bytes = {};
  }
}

void ResponseReader::accept_head(std::string_view text) {
  head_ = parse_response_head(text, response_, request_.keep_headers);
  if (!head_.error.empty()) return fail({Failure::protocol, head_.error});
  if (head_.status == 101) return fail({Failure::protocol, "the server switched protocols unasked"});
  if (head_.interim()) return;
  if (request_.method == "HEAD") head_.body_bytes = 0;
  if (request_.keep_wire) response_.wire_head = text;
  begin_body();
}

void ResponseReader::begin_body() {
  state_ = State::body;
  response_.body_declined = request_.wants_body && !request_.wants_body(response_);
  if (head_.body_bytes == 0) {
    complete();
  } else if (response_.body_declined) {
    if (!head_.keep_alive || head_.body_bytes > max_drained_bytes) state_ = State::done;
  } else if (head_.body_bytes) {
    response_.body.reserve(
        std::min<uint64_t>({*head_.body_bytes, request_.max_body_bytes, max_reserved_bytes_}) + 1);
  }
}

void ResponseReader::read_plain(std::string_view& bytes) {
  const std::string_view data = bytes.substr(0, head_.body_bytes ? *head_.body_bytes - data_bytes_ : npos);
  bytes.remove_prefix(data.size());
  store(data);
  if (!done() && data_bytes_ == head_.body_bytes) complete();
}

void ResponseReader::read_chunk(std::string_view& bytes) {
  // Chunks of one byte need five bytes of framing each. A server that sends much more framing than that is
  // sending endless chunk extensions or trailers.
  const uint64_t allowance = max_head_bytes + 5 * data_bytes_ - framing_bytes_;
  const std::string_view offered = bytes.substr(0, allowance + 1);
  std::string_view rest = offered;
  const std::string_view data = chunks_.next(rest);
  const size_t framing_bytes = offered.size() - rest.size() - data.size();
  bytes.remove_prefix(framing_bytes + data.size());
  framing_bytes_ += framing_bytes;
  store(data);
  if (done()) return;
  if (chunks_.failed() || framing_bytes > allowance) {
    fail({Failure::protocol, "the chunk framing is malformed"});
  } else if (chunks_.finished()) {
    complete();
  }
}

void ResponseReader::store(std::string_view data) {
  data_bytes_ += data.size();
  if (response_.body_declined) {
    if (data_bytes_ > max_drained_bytes) state_ = State::done;
    return;
  }
  const size_t excess = data.size() - std::min(data.size(), request_.max_body_bytes - response_.body.size());
  response_.body.append(data.substr(0, data.size() - excess));
  if (excess > 0) {
    response_.body_capped = true;
    state_ = State::done;
  }
}

void ResponseReader::complete() {
  state_ = State::done;
  reusable_ = head_.keep_alive;
}

}  // namespace weft::net
