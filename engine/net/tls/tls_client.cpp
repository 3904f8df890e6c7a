#include "engine/net/tls/tls_client.hpp"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include "core/domain.hpp"
#include "engine/net/stream.hpp"

namespace weft::net {
namespace {

using State = IoResult::State;

// Each renegotiation can cost a whole handshake, so a connection gets only this many.
constexpr long max_renegotiations = 8;

TlsClient& client_of(const SSL* ssl) { return *static_cast<TlsClient*>(SSL_get_app_data(ssl)); }

std::string_view without_final_dot(std::string_view host) {
  return host.substr(0, host.size() - (host.ends_with('.') ? 1 : 0));
}

// Certificates take several kilobytes each once parsed. OpenSSL needs only the leaf after the handshake,
// but would keep them all for as long as the connection or its session lives.
void drop_intermediates(const SSL* ssl) {
  STACK_OF(X509)* chain = SSL_get_peer_cert_chain(ssl);
  while (sk_X509_num(chain) > 1) X509_free(sk_X509_pop(chain));
}

// The keys of a TLS 1.3 handshake take over two kilobytes, and nothing uses them once it is done: there is no
// renegotiation, and a resumed session proves itself by its ticket. Setting a key's type clears it.
void clear_handshake_keys(SSL* ssl) {
  if (SSL_version(ssl) != TLS1_3_VERSION) return;
  const auto clear = [](EVP_PKEY* key) {
    if (key != nullptr) EVP_PKEY_set_type(key, EVP_PKEY_X25519);
  };
  for (const int which : {SSL_CTRL_GET_TMP_KEY, SSL_CTRL_GET_PEER_TMP_KEY}) {
    EVP_PKEY* share = nullptr;
    SSL_ctrl(ssl, which, 0, &share);
    clear(share);
    EVP_PKEY_free(share);
  }
  // A resumed session shares its certificate with other connections, and that key is clear already.
  if (SSL_session_reused(ssl) == 0) clear(X509_get0_pubkey(SSL_get0_peer_certificate(ssl)));
}

// A session ticket makes OpenSSL allocate its write buffer again, and SSL_MODE_RELEASE_BUFFERS does not free
// that one. Buffers are freed only between records ("RH" means that a record header is next), because older
// versions of OpenSSL would free a read buffer that is still in use (CVE-2024-4741).
void release_buffers(SSL* ssl) {
  if (SSL_has_pending(ssl) == 0 && std::string_view(SSL_rstate_string(ssl)) == "RH") SSL_free_buffers(ssl);
}

}  // namespace

TlsClient::TlsClient(TlsContext& context, Stream& stream, UrlView url, bool offer_http2)
    : context_(context),
      stream_(stream),
      origin_(url.origin()),
      host_(without_final_dot(url.host())),
      ssl_(SSL_new(context.native())) {
  BIO* bio = BIO_new(socket_method());
  if (ssl_ == nullptr || bio == nullptr) throw std::bad_alloc();
  BIO_set_data(bio, this);
  BIO_set_init(bio, 1);
  SSL_set_bio(ssl_, bio, bio);
  SSL_set_app_data(ssl_, this);
  SSL_set_connect_state(ssl_);
  if (!is_ip_literal(host_)) SSL_set_tlsext_host_name(ssl_, host_.c_str());  // RFC 6066 3
  const std::string_view protocols = offer_http2 ? "\x02h2\x08http/1.1" : "\x08http/1.1";
  SSL_set_alpn_protos(ssl_, reinterpret_cast<const unsigned char*>(protocols.data()), protocols.size());
  if (const TlsContext::Session session = context.session_for(origin_)) SSL_set_session(ssl_, session.get());
}

TlsClient::~TlsClient() {
  if (SSL_is_init_finished(ssl_) == 1) {
    if (end_ == State::ok) SSL_shutdown(ssl_);
    SSL_set_shutdown(ssl_, SSL_SENT_SHUTDOWN);  // Without this, OpenSSL would not resume the session.
    ERR_clear_error();
  }
  SSL_free(ssl_);
}

IoResult TlsClient::handshake() {
  const Duration before = thread_cpu_time();
  ERR_clear_error();
  const int result = SSL_do_handshake(ssl_);
  const State state = result == 1 ? State::ok : state_after(result);
  if (result == 1) {
    drop_intermediates(ssl_);
    clear_handshake_keys(ssl_);
    allow_renegotiation_if_safe();
  }
  if (end_ != State::ok) context_.set_session(origin_, nullptr);
  context_.add_handshake_time(thread_cpu_time() - before);
  return {state};
}

// Servers renegotiate to ask for a client certificate or other ciphers for some of their paths. Like
// browsers, we go along if the server has RFC 5746, but not under HTTP/2 (RFC 9113 9.2.1). The certificate of
// the new handshake is checked like the first.
void TlsClient::allow_renegotiation_if_safe() {
  if (SSL_version(ssl_) != TLS1_2_VERSION) return;
  SSL_set_info_callback(ssl_, on_event);
  if (SSL_get_secure_renegotiation_support(ssl_) == 1 && !chose_http2())
    SSL_clear_options(ssl_, SSL_OP_NO_RENEGOTIATION | SSL_OP_LEGACY_SERVER_CONNECT);
}

void TlsClient::on_event(const SSL* ssl, int event, int detail) {
  TlsClient& client = client_of(ssl);
  if (event == SSL_CB_WRITE_ALERT && (detail & 0xFF) == SSL_AD_NO_RENEGOTIATION)
    client.declined_renegotiation_ = true;
  if (event == SSL_CB_HANDSHAKE_DONE && SSL_total_renegotiations(client.ssl_) >= max_renegotiations)
    SSL_set_options(client.ssl_, SSL_OP_NO_RENEGOTIATION);
}

std::string TlsClient::certificate_error() const {
  if (rejection_->error != X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY &&
      rejection_->error != X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE) {
    return fmt::format("the certificate of {} is not valid: {}", host_,
                       X509_verify_cert_error_string(rejection_->error));
  }
  const std::string& download_error = rejection_->download_error;
  return fmt::format(
      "the certificate of {} has an unknown issuer: the server may have left out an intermediate "
      "certificate, which fetch.ca_file can supply{}",
      host_, download_error.empty() ? "" : " (" + download_error + ")");
}

std::string TlsClient::trouble() const {
  if (rejection_) return certificate_error();
  if (declined_renegotiation_) {
    return SSL_get_secure_renegotiation_support(ssl_) == 1
               ? "the server asked to renegotiate TLS too often"
               : "the server asked to renegotiate TLS, which is unsafe because it lacks RFC 5746";
  }
  const char* reason = end_ == State::broken ? ERR_reason_error_string(error_) : nullptr;
  if (SSL_in_init(ssl_) == 1 && SSL_total_renegotiations(ssl_) > 0)
    return fmt::format("the TLS renegotiation failed: {}",
                       reason != nullptr ? reason : "the server did not finish it");
  return reason != nullptr ? fmt::format("the TLS connection failed: {}", reason) : "";
}

Fault TlsClient::handshake_fault() const {
  if (rejection_)
    return {rejection_->download_may_work ? Failure::issuer_unavailable : Failure::tls_certificate,
            certificate_error(), rejection_->missing_issuer};
  const char* reason = ERR_reason_error_string(error_);
  return {Failure::tls_handshake,
          fmt::format("the TLS handshake failed: {}",
                      reason != nullptr ? reason : "the server closed the connection")};
}

bool TlsClient::chose_http2() const {
  const unsigned char* protocol = nullptr;
  unsigned size = 0;
  SSL_get0_alpn_selected(ssl_, &protocol, &size);
  return std::string_view(reinterpret_cast<const char*>(protocol), size) == "h2";
}

// OpenSSL returns one TLS record for each call, so this loops to fill the buffer.
IoResult TlsClient::read(std::span<char> into) {
  size_t total = 0;
  State state = end_;
  while (state == State::ok && total < into.size()) {
    size_t bytes = 0;
    const int result = SSL_read_ex(ssl_, into.data() + total, into.size() - total, &bytes);
    if (result != 1) state = state_after(result);
    total += bytes;
  }
  if (state == State::wants_read) release_buffers(ssl_);
  return {total > 0 ? State::ok : state, total};
}

IoResult TlsClient::write(std::string_view bytes) {
  if (end_ != State::ok) return {State::broken};
  size_t written = 0;
  const int result = SSL_write_ex(ssl_, bytes.data(), bytes.size(), &written);
  return {result == 1 ? State::ok : state_after(result), written};
}

bool TlsClient::has_unread_bytes() const { return end_ != State::ok || SSL_has_pending(ssl_) == 1; }

IoResult::State TlsClient::state_after(int result) {
  switch (SSL_get_error(ssl_, result)) {
    case SSL_ERROR_WANT_READ: return State::wants_read;
    case SSL_ERROR_WANT_WRITE: return State::wants_write;
    case SSL_ERROR_ZERO_RETURN: end_ = State::closed; break;
    default: end_ = socket_state_ == State::closed ? State::truncated : State::broken;
  }
  error_ = ERR_peek_last_error();
  ERR_clear_error();
  return end_;
}

int TlsClient::on_certificate(X509_STORE_CTX* presented, void* /*unused*/) {
  TlsClient& client = client_of(
      static_cast<SSL*>(X509_STORE_CTX_get_ex_data(presented, SSL_get_ex_data_X509_STORE_CTX_idx())));
  ERR_set_mark();
  Verdict verdict = client.context_.verifier().verify(presented, client.host_);
  ERR_pop_to_mark();
  X509_STORE_CTX_set_error(presented, verdict.error);
  if (verdict.error == X509_V_OK) return 1;
  client.rejection_ = std::make_unique<Verdict>(std::move(verdict));
  return 0;
}

int TlsClient::on_new_session(SSL* ssl, SSL_SESSION* session) {
  TlsClient& client = client_of(ssl);
  client.context_.set_session(client.origin_, TlsContext::Session(session, SSL_SESSION_free));
  return 1;  // The reference is ours now.
}

// OpenSSL's own socket BIO would raise SIGPIPE, and read again from a socket known to be empty.
const BIO_METHOD* TlsClient::socket_method() {
  static constexpr auto report = [](BIO* bio, IoResult io, size_t* bytes, int direction) {
    static_cast<TlsClient*>(BIO_get_data(bio))->socket_state_ = io.state;
    BIO_clear_retry_flags(bio);
    if (io.blocked()) BIO_set_flags(bio, direction | BIO_FLAGS_SHOULD_RETRY);
    *bytes = io.bytes;
    return io.ok() ? 1 : 0;
  };
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "weft socket");
    BIO_meth_set_read_ex(made, [](BIO* bio, char* data, size_t size, size_t* bytes) {
      return report(bio, static_cast<TlsClient*>(BIO_get_data(bio))->stream_.read_socket({data, size}), bytes,
                    BIO_FLAGS_READ);
    });
    BIO_meth_set_write_ex(made, [](BIO* bio, const char* data, size_t size, size_t* bytes) {
      return report(bio, static_cast<TlsClient*>(BIO_get_data(bio))->stream_.write_socket({data, size}),
                    bytes, BIO_FLAGS_WRITE);
    });
    BIO_meth_set_ctrl(made,
                      [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return made;
  }();
  return method;
}

}  // namespace weft::net
