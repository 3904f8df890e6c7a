#include "engine/net/tls/tls_context.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "core/error.hpp"
#include "engine/net/tls/lean_library.hpp"
#include "engine/net/tls/tls_client.hpp"

namespace weft::net {
namespace {

std::shared_ptr<SSL_CTX> make_native() {
  std::shared_ptr<SSL_CTX> owner(SSL_CTX_new_ex(lean_library(), nullptr, TLS_client_method()), SSL_CTX_free);
  SSL_CTX* context = owner.get();
  if (context == nullptr) throw Error("OpenSSL cannot set up a TLS client");
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  // Browsers still talk to servers without RFC 5746. That is safe as long as we never renegotiate with
  // them, so TlsClient allows renegotiation connection by connection.
  SSL_CTX_set_options(context, SSL_OP_LEGACY_SERVER_CONNECT | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ENABLE_PARTIAL_WRITE |
                                SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
  SSL_CTX_set_read_ahead(context, 1);
  // This is the order that browsers use. AES-128 is the cheapest where there is hardware for it.
  SSL_CTX_set_ciphersuites(context,
                           "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256");
#if OPENSSL_VERSION_NUMBER < 0x30500000  // From 3.5 the default begins with a post-quantum group; keep it.
  // The first group is the one that each handshake computes a key for. Nearly every server takes X25519, and
  // P-384, which some systems put first, costs milliseconds. Where X25519 is unavailable this changes
  // nothing.
  if (SSL_CTX_set1_groups_list(context, "X25519:P-256:P-384:P-521") != 1) ERR_clear_error();
#endif
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_cert_verify_callback(context, TlsClient::on_certificate, nullptr);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_CLIENT | SSL_SESS_CACHE_NO_INTERNAL);
  SSL_CTX_sess_set_new_cb(context, TlsClient::on_new_session);
  return owner;
}

}  // namespace

SSL_CTX* TlsContext::native() {
  std::call_once(created_, [this] { native_ = make_native(); });
  return native_.get();
}

TlsContext::Session TlsContext::session_for(std::string_view origin) {
  const std::lock_guard lock(mutex_);
  const Session* session = sessions_.find(origin);
  return session != nullptr ? *session : nullptr;
}

void TlsContext::set_session(std::string_view origin, Session session) {
  const std::lock_guard lock(mutex_);
  sessions_[origin].swap(session);
}

}  // namespace weft::net
