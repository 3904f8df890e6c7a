#pragma once

#include <openssl/types.h>

#include <ctime>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include "core/lru_cache.hpp"
#include "engine/net/tls/issuer_cache.hpp"

namespace weft::net {

struct Verdict {
  int error = 0;  // X509_V_OK, or OpenSSL's code for what is wrong.
  // The URL of a certificate that may complete the chain, and that the IssuerCache has yet to be given.
  std::string missing_issuer;
  std::string download_error;      // Why a URL that the cache does know was of no help.
  bool download_may_work = false;  // That reason may pass.
};

// Checks servers' certificates against the system's roots and the user's. Safe from any thread.
//
// A leaf whose chain was verified is remembered until the first certificate of that chain expires, so the
// hosts that share it cost one set of signature checks. The host name is checked every time.
//
// A chain that stops short of a root is completed from issuers(). Those certificates get no more trust than
// the ones that the server sent.
class CertificateVerifier {
 public:
  // Throws UsageError if `ca_file` is set and holds no certificate.
  explicit CertificateVerifier(const std::filesystem::path& ca_file);

  X509_STORE* roots() const { return roots_.get(); }
  IssuerCache& issuers() { return issuers_; }

  // Checks the chain that the server presented.
  Verdict verify(X509_STORE_CTX* presented, const std::string& host);

 private:
  static constexpr size_t max_remembered = 32'768;

  Verdict verify_chain(X509_STORE_CTX* presented, std::time_t& good_until);

  std::shared_ptr<X509_STORE> roots_;
  std::once_flag bundle_loaded_;
  IssuerCache issuers_;
  std::mutex mutex_;
  LruCache<std::time_t> verified_{max_remembered};  // By the leaf's SHA-256.
};

}  // namespace weft::net
