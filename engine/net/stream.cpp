#include "engine/net/stream.hpp"

#include "engine/net/tls/tls_client.hpp"

namespace weft::net {
namespace {

bool would_block(const error_code& error) {
  return error == asio::error::would_block || error == asio::error::interrupted;
}

}  // namespace

Stream::Stream(Socket socket, SocketCount count)
    : socket_(std::move(socket)),
      count_(std::move(count)),
      watchdog_(socket_.get_executor(), Instant::max()) {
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

bool Stream::declined_renegotiation() const { return tls_ && tls_->declined_renegotiation(); }

std::string Stream::tls_trouble() const { return tls_ ? tls_->trouble() : ""; }

IoResult Stream::read_some(std::span<char> into) { return tls_ ? tls_->read(into) : read_socket(into); }

IoResult Stream::write_some(std::string_view bytes) {
  return tls_ ? tls_->write(bytes) : write_socket(bytes);
}

Awaitable<bool> Stream::wait(IoResult blocked, Instant deadline) {
  if (Clock::now() >= deadline) co_return false;
  deadline_ = deadline;
  arm_watchdog();
  const auto [error] = co_await async_wait(blocked, use_nothrow_awaitable);
  deadline_ = Instant::max();
  if (error == asio::error::operation_aborted) co_return false;
  expect_input();
  co_return true;
}

// Nearly every wait ends long before its deadline, so the timer is left running from one wait to the next,
// and is only ever moved to an earlier time. When it expires, it looks at the deadline that holds by then.
void Stream::arm_watchdog() {
  if (watchdog_.expiry() <= deadline_) return;
  watchdog_.expires_at(deadline_);
  watchdog_.async_wait([weak = weak_from_this()](error_code cancelled) {
    const auto stream = weak.lock();
    if (stream && !cancelled) stream->check_deadline();
  });
}

void Stream::check_deadline() {
  watchdog_.expires_at(Instant::max());
  if (Clock::now() < deadline_) return arm_watchdog();
  socket_.cancel();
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
