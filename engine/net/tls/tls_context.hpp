#pragma once

#include <openssl/types.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "core/time.hpp"
#include "engine/net/tls/certificate_verifier.hpp"

struct ssl_session_st;

namespace weft::net {

// What all TLS connections share: settings, roots, and sessions to resume. Safe from any thread. The SSL_CTX
// is created at first use, so a crawl with no https URL never pays for it.
class TlsContext {
 public:
  using Session = std::shared_ptr<ssl_session_st>;

  explicit TlsContext(const std::filesystem::path& ca_file) : verifier_(ca_file) {}

  SSL_CTX* native();
  CertificateVerifier& verifier() { return verifier_; }

  Session session_for(std::string_view origin);
  void set_session(std::string_view origin, Session session);

  void add_handshake_time(Duration time) {
    handshake_ticks_.fetch_add(time.count(), std::memory_order_relaxed);
  }
  Duration handshake_time() const { return Duration(handshake_ticks_.load(std::memory_order_relaxed)); }

 private:
  static constexpr size_t max_sessions = 16'384;

  CertificateVerifier verifier_;
  std::once_flag created_;
  std::shared_ptr<SSL_CTX> native_;
  std::mutex mutex_;
  LruCache<Session> sessions_{max_sessions};
  std::atomic<Duration::rep> handshake_ticks_ = 0;
};

}  // namespace weft::net
