#include "engine/net/stream.hpp"

#include <boost/asio/deferred.hpp>
#include <boost/asio/experimental/parallel_group.hpp>

#include "engine/net/tls/tls_client.hpp"

namespace weft::net {
namespace {

bool would_block(const error_code& error) {
  return error == asio::error::would_block || error == asio::error::interrupted;
}

}  // namespace

Stream::Stream(Socket socket, SocketCount count)
    : socket_(std::move(socket)), count_(std::move(count)), timeout_(socket_.get_executor()) {
  socket_.non_blocking(true);
}

Stream::~Stream() = default;

Awaitable<Fault> Stream::start_tls(TlsContext& context, UrlView url, bool offer_http2, Instant deadline) {
  tls_ = std::make_unique<TlsClient>(context, *this, url, offer_http2);
  IoResult step = tls_->handshake();
  while (step.blocked()) {
    const bool in_time = co_await wait(step, deadline);
    if (!in_time) co_return Fault{Failure::timeout, "the TLS handshake timed out"};
    step = tls_->handshake();
  }
  co_return step.ok() ? Fault() : tls_->handshake_fault();
}

bool Stream::chose_http2() const { return tls_ && tls_->chose_http2(); }

IoResult Stream::read_some(std::span<char> into) { return tls_ ? tls_->read(into) : read_socket(into); }

IoResult Stream::write_some(std::string_view bytes) {
  return tls_ ? tls_->write(bytes) : write_socket(bytes);
}

Awaitable<bool> Stream::wait(IoResult blocked, Instant deadline) {
  if (Clock::now() >= deadline) co_return false;
  timeout_.expires_at(deadline);
  // Whichever of the two waits finishes first cancels the other.
  auto waits = asio::experimental::make_parallel_group(async_wait(blocked, asio::deferred),
                                                       timeout_.async_wait(asio::deferred));
  const auto [order, socket_error, timer_error] =
      co_await waits.async_wait(asio::experimental::wait_for_one(), asio::use_awaitable_t<Executor>());
  if (socket_error == asio::error::operation_aborted) co_return false;
  expect_input();
  co_return true;
}

Awaitable<IoResult> Stream::write_all(std::string_view bytes, Instant deadline) {
  while (!bytes.empty()) {
    const IoResult result = write_some(bytes);
    bytes.remove_prefix(result.bytes);
    if (result.ok()) continue;
    if (!result.blocked()) co_return result;
    const bool in_time = co_await wait(result, deadline);
    if (!in_time) co_return result;
  }
  co_return IoResult();
}

bool Stream::has_input() {
  expect_input();
  return can_read_a_byte();
}

bool Stream::has_buffered_input() { return tls_ && tls_->has_unread_bytes() && can_read_a_byte(); }

// Bytes on a TLS socket may be only a session ticket. Reading them is the only way to find out.
bool Stream::can_read_a_byte() {
  char byte = 0;
  return !read_some({&byte, 1}).blocked();
}

IoResult Stream::read_socket(std::span<char> into) {
  using enum IoResult::State;
  if (read_quota_bytes_ == 0) return {wants_read};
  error_code error;
  const size_t bytes = socket_.read_some(asio::buffer(into.data(), into.size()), error);
  if (error == asio::error::eof) return {closed};
  if (error && !would_block(error)) return {broken};
  const bool emptied = bytes < into.size();
  read_quota_bytes_ = emptied ? 0 : read_quota_bytes_ - std::min(read_quota_bytes_, bytes);
  return {error ? wants_read : ok, bytes};
}

IoResult Stream::write_socket(std::string_view bytes) {
  using enum IoResult::State;
  error_code error;
  const size_t written = socket_.write_some(asio::buffer(bytes), error);
  if (error) return {would_block(error) ? wants_write : broken};
  return {ok, written};
}

}  // namespace weft::net
