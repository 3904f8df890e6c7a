#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <memory>
#include <span>

#include "core/url.hpp"
#include "engine/net/async.hpp"
#include "engine/net/fault.hpp"
#include "engine/net/io_result.hpp"
#include "engine/net/socket_count.hpp"

namespace weft::net {

class TlsClient;
class TlsContext;

using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;

// An Asio socket with optional TLS on top. It is used in Asio's "reactor style": wait until the socket is
// ready, then read without blocking. A connection that is waiting therefore holds no buffer.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  // Takes a connected socket.
  Stream(Socket socket, SocketCount count);
  ~Stream();

  Awaitable<Fault> start_tls(TlsContext& context, UrlView url, bool offer_http2, Instant deadline);
  bool chose_http2() const;
  bool declined_renegotiation() const;
  std::string tls_trouble() const;  // See TlsClient::trouble().

  // These never block. Once a read has emptied the socket, further reads report `wants_read` without a
  // system call, until wait() or expect_input() is called.
  IoResult read_some(std::span<char> into);
  IoResult write_some(std::string_view bytes);

  // Waits until the operation that returned `blocked` can be tried again. False if the deadline came first.
  Awaitable<bool> wait(IoResult blocked, Instant deadline);

  // The same wait for an Asio completion token, with no deadline. Call expect_input() before reading again.
  template <typename Token>
  auto async_wait(IoResult blocked, Token&& token) {
    const bool to_write = blocked.state == IoResult::State::wants_write;
    return socket_.async_wait(to_write ? Socket::wait_write : Socket::wait_read, std::forward<Token>(token));
  }
  void expect_input() { read_quota_bytes_ = max_bytes_per_wait; }

  // The result is ok if all was written, and blocked if the deadline came first.
  Awaitable<IoResult> write_all(std::string_view bytes, Instant deadline);

  // Whether the server has sent data or closed the connection. Both consume a byte if there is one, so they
  // are for deciding whether a connection can be reused. The first asks the kernel, and the second looks
  // only at what TLS has already received.
  bool has_input();
  bool has_buffered_input();

 private:
  friend TlsClient;

  // After this much, a fast sender has to wait while the loop serves its other sockets.
  static constexpr size_t max_bytes_per_wait = 1 << 20;

  IoResult read_socket(std::span<char> into);
  IoResult write_socket(std::string_view bytes);
  bool can_read_a_byte();
  void arm_watchdog();
  void check_deadline();

  Socket socket_;
  SocketCount count_;
  Instant deadline_ = Instant::max();  // Set only during wait().
  Timer watchdog_;
  size_t read_quota_bytes_ = 0;
  std::unique_ptr<TlsClient> tls_;  // Declared after the socket, because its destructor writes to it.
};

}  // namespace weft::net
