#include "engine/net/stream.hpp"

#include "engine/net/sleeper.hpp"
#include "engine/net/tls/tls_client.hpp"

namespace weft::net {

Stream::Stream(EventLoop& loop, std::unique_ptr<Socket> socket)
    : loop_(loop), socket_(std::move(socket)), watch_(loop, socket_->descriptor()) {}

Stream::~Stream() = default;

Task<Fault> Stream::start_tls(TlsContext& context, UrlView url, bool offer_http2, Instant deadline) {
  tls_ = std::make_unique<TlsClient>(context, *socket_, url, offer_http2);
  Io step = tls_->handshake();
  while (step.blocked()) {
    const bool in_time = co_await unblocked(step, deadline);
    if (!in_time) co_return Fault{Failure::timeout, "the TLS handshake timed out"};
    step = tls_->handshake();
  }
  co_return step.state == Io::State::moved ? Fault() : tls_->handshake_fault();
}

bool Stream::chose_http2() const { return tls_ && tls_->chose_http2(); }

Io Stream::read(std::span<char> into) { return tls_ ? tls_->read(into) : socket_->read(into); }

Io Stream::write(std::string_view bytes) { return tls_ ? tls_->write(bytes) : socket_->write(bytes); }

// Under TLS, what has come may be only a session ticket, so it has to be read to be judged.
bool Stream::is_quiet(bool ask_kernel) {
  if (ask_kernel) {
    socket_->expect_input();
  } else if (!tls_ || !tls_->has_unread_bytes()) {
    return true;
  }
  char byte = 0;
  return read({&byte, 1}).blocked();
}

Task<bool> Stream::unblocked(Io blocked, Instant deadline) {
  if (Clock::now() >= deadline) co_return false;
  Sleeper sleeper(loop_);
  when_unblocked(blocked, [&sleeper] { sleeper.wake_now(); });
  const bool in_time = co_await sleeper.until(deadline);
  if (!in_time) watch_.forget();
  co_return in_time;
}

void Stream::when_unblocked(Io blocked, std::function<void()> callback) {
  if (blocked.state == Io::State::wants_write) return watch_.when(Ready::to_write, std::move(callback));
  on_readable_ = std::move(callback);
  watch_.when(Ready::to_read, [this] {
    socket_->expect_input();
    if (on_readable_) std::exchange(on_readable_, {})();
  });
}

Task<Io> Stream::write_all(std::string_view bytes, Instant deadline) {
  while (!bytes.empty()) {
    const Io io = write(bytes);
    bytes.remove_prefix(io.bytes);
    if (io.state == Io::State::moved) continue;
    if (!io.blocked()) co_return io;
    const bool in_time = co_await unblocked(io, deadline);
    if (!in_time) co_return io;
  }
  co_return Io();
}

}  // namespace weft::net
