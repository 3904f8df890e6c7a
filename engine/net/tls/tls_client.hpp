#pragma once

#include <openssl/bio.h>

#include <string>

#include "core/url.hpp"
#include "engine/net/fault.hpp"
#include "engine/net/io_result.hpp"
#include "engine/net/tls/tls_context.hpp"

namespace weft::net {

class Stream;

// Runs OpenSSL directly on a Stream's non-blocking socket. It is used in place of asio::ssl::stream, which
// keeps four buffers for the life of each connection. docs/network.md gives the cost.
class TlsClient {
 public:
  TlsClient(TlsContext& context, Stream& stream, UrlView url, bool offer_http2);
  TlsClient(const TlsClient&) = delete;
  // Sends close_notify, and does not wait for the server's (RFC 9112 9.8).
  ~TlsClient();

  // Call this again for as long as the result is blocked. If it then is not ok, handshake_fault() says why.
  IoResult handshake();
  Fault handshake_fault() const;
  bool chose_http2() const;

  IoResult read(std::span<char> into);
  IoResult write(std::string_view bytes);
  bool has_unread_bytes() const;

  bool declined_renegotiation() const { return declined_renegotiation_; }
  // What TLS has to do with a failure after the handshake, in words. It is empty if TLS has no part in it.
  std::string trouble() const;

  // Callbacks that TlsContext registers with OpenSSL.
  static int on_certificate(X509_STORE_CTX* presented, void* unused);
  static int on_new_session(SSL* ssl, ssl_session_st* session);

 private:
  static const BIO_METHOD* socket_method();
  static void on_event(const SSL* ssl, int event, int detail);
  void allow_renegotiation_if_safe();
  IoResult::State state_after(int result);
  std::string certificate_error() const;

  TlsContext& context_;
  Stream& stream_;
  std::string origin_;
  std::string host_;
  SSL* ssl_;
  IoResult::State socket_state_ = IoResult::State::ok;  // The result of the last socket call.
  IoResult::State end_ = IoResult::State::ok;           // How the connection ended; `ok` while it is open.
  unsigned long error_ = 0;
  std::unique_ptr<Verdict> rejection_;  // Set if the server's certificate was refused.
  bool declined_renegotiation_ = false;
};

}  // namespace weft::net
