#pragma once

#include <openssl/bio.h>

#include <string>

#include "core/url.hpp"
#include "engine/net/fault.hpp"
#include "engine/net/socket.hpp"
#include "engine/net/tls/tls_context.hpp"

namespace weft::net {

// OpenSSL driven straight on a socket. Unlike asio::ssl::stream, it holds no buffer while it waits.
class TlsClient {
 public:
  TlsClient(TlsContext& context, Socket& socket, UrlView url, bool offer_http2);
  TlsClient(const TlsClient&) = delete;
  // Sends close_notify, and does not wait for the server's (RFC 9112 9.8).
  ~TlsClient();

  // Call again while it is blocked. If it ends as anything but `moved`, handshake_fault() says why.
  Io handshake();
  Fault handshake_fault() const;
  bool chose_http2() const;

  Io read(std::span<char> into);
  Io write(std::string_view bytes);
  bool has_unread_bytes() const;

  // For TlsContext to hand to OpenSSL.
  static int on_certificate(X509_STORE_CTX* presented, void* unused);
  static int on_new_session(SSL* ssl, ssl_session_st* session);

 private:
  static const BIO_METHOD* socket_method();
  Io::State state_after(int result);

  TlsContext& context_;
  Socket& socket_;
  std::string origin_;
  std::string host_;
  SSL* ssl_;
  Io::State socket_state_ = Io::State::moved;
  Io::State end_ = Io::State::moved;  // Stays so while the connection lasts.
  unsigned long error_ = 0;
};

}  // namespace weft::net
