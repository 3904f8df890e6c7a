#include "engine/net/tls/certificate_verifier.hpp"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <limits>
#include <set>

#include "core/address.hpp"
#include "core/error.hpp"

namespace weft::net {
namespace {

std::string fingerprint(const X509* certificate) {
  std::string digest(EVP_MAX_MD_SIZE, '\0');
  unsigned size = 0;
  if (X509_digest(certificate, EVP_sha256(), reinterpret_cast<unsigned char*>(digest.data()), &size) != 1) {
    throw Error("OpenSSL cannot compute SHA-256");
  }
  digest.resize(size);
  return digest;
}

// OpenSSL matches a wildcard only where the names have nothing but letters, digits and inner hyphens. For
// browsers it stands for any one label, such as foo_bar. So this looks for the wildcard's own text. One in
// the common name does not count, because OpenSSL does not hold that to an authority's name constraints.
bool has_wildcard_for(X509* leaf, std::string_view host) {
  const size_t dot = host.find('.');
  if (dot == host.rfind('.')) return false;  // A wildcard cannot cover a whole top-level domain.
  const std::string wildcard = fmt::format("*{}", host.substr(dot));
  return X509_check_host(leaf, wildcard.data(), wildcard.size(),
                         X509_CHECK_FLAG_NO_WILDCARDS | X509_CHECK_FLAG_NEVER_CHECK_SUBJECT, nullptr) == 1;
}

int check_name(X509* leaf, const std::string& host) {
  if (const auto address = Address::parse(host)) {
    return X509_check_ip_asc(leaf, address->str().c_str(), 0) == 1 ? X509_V_OK
                                                                   : X509_V_ERR_IP_ADDRESS_MISMATCH;
  }
  // To OpenSSL, a name that starts with a dot means any subdomain.
  const bool matches =
      !host.starts_with('.') &&
      (X509_check_host(leaf, host.data(), host.size(), X509_CHECK_FLAG_NO_WILDCARDS, nullptr) == 1 ||
       has_wildcard_for(leaf, host));
  return matches ? X509_V_OK : X509_V_ERR_HOSTNAME_MISMATCH;
}

std::time_t first_expiry(STACK_OF(X509) * chain) {
  std::time_t first = std::numeric_limits<std::time_t>::max();
  for (int i = 0; i < sk_X509_num(chain); ++i) {
    std::tm expiry{};
    ASN1_TIME_to_tm(X509_get0_notAfter(sk_X509_value(chain, i)), &expiry);
    first = std::min(first, timegm(&expiry));
  }
  return first;
}

bool lacks_root(int error) {
  return error == X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY ||
         error == X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT || error == X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN ||
         error == X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT;
}

// One attempt to lead from the server's certificate to a root.
struct Chain {
  int error = X509_V_ERR_OUT_OF_MEM;
  std::time_t good_until = 0;
  std::vector<std::string> issuer_urls;  // If the chain stops short, those that its last certificate gives.
};

Chain build_chain(X509_STORE* roots, X509_STORE_CTX* presented, const Certificates& downloaded) {
  const auto free_list = [](STACK_OF(X509) * list) { sk_X509_free(list); };
  const std::unique_ptr<STACK_OF(X509), decltype(free_list)> untrusted(
      sk_X509_dup(X509_STORE_CTX_get0_untrusted(presented)));
  const std::unique_ptr<X509_STORE_CTX, decltype(&X509_STORE_CTX_free)> attempt(X509_STORE_CTX_new(),
                                                                                X509_STORE_CTX_free);
  if (!untrusted || !attempt) return {};
  for (const auto& certificate : downloaded) sk_X509_push(untrusted.get(), certificate.get());
  if (X509_STORE_CTX_init(attempt.get(), roots, X509_STORE_CTX_get0_cert(presented), untrusted.get()) != 1)
    return {};
  // The connection's parameters carry the purpose (a TLS server) and the security level.
  X509_VERIFY_PARAM_set1(X509_STORE_CTX_get0_param(attempt.get()), X509_STORE_CTX_get0_param(presented));
  const bool verified = X509_verify_cert(attempt.get()) == 1;
  STACK_OF(X509)* built = X509_STORE_CTX_get0_chain(attempt.get());
  if (verified) return {X509_V_OK, first_expiry(built)};
  const int error = X509_STORE_CTX_get_error(attempt.get());
  if (error != X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY)
    return {error != X509_V_OK ? error : X509_V_ERR_UNSPECIFIED};
  return {error, 0, issuer_urls(sk_X509_value(built, sk_X509_num(built) - 1))};
}

}  // namespace

CertificateVerifier::CertificateVerifier(const std::filesystem::path& ca_file)
    : roots_(X509_STORE_new(), X509_STORE_free) {
  if (!roots_) throw std::bad_alloc();
  X509_STORE_set_flags(roots(), X509_V_FLAG_PARTIAL_CHAIN);  // The user may supply just an intermediate.
  X509_LOOKUP_add_dir(X509_STORE_add_lookup(roots(), X509_LOOKUP_hash_dir()), nullptr, X509_FILETYPE_DEFAULT);
  // The file look-up is added now even if it is needed only later, because adding one is not thread-safe.
  X509_LOOKUP* files = X509_STORE_add_lookup(roots(), X509_LOOKUP_file());
  if (ca_file.empty()) return;
  const bool loaded = X509_load_cert_file(files, ca_file.c_str(), X509_FILETYPE_PEM) > 0;
  ERR_clear_error();
  if (!loaded) {
    throw UsageError(fmt::format("fetch.ca_file: cannot read PEM certificates from {}", ca_file.string()));
  }
  // This makes OpenSSL decode each root's extensions now. It would otherwise do so at first use, on any
  // thread, with synchronisation that ThreadSanitizer cannot see and so reports as a race.
  const auto* loaded_roots = X509_STORE_get0_objects(roots());
  for (int i = 0; i < sk_X509_OBJECT_num(loaded_roots); ++i)
    X509_check_purpose(X509_OBJECT_get0_X509(sk_X509_OBJECT_value(loaded_roots, i)), -1, 0);
}

Verdict CertificateVerifier::verify(X509_STORE_CTX* presented, const std::string& host) {
  X509* leaf = X509_STORE_CTX_get0_cert(presented);
  const int name_error = check_name(leaf, host);
  const std::string key = fingerprint(leaf);
  std::unique_lock lock(mutex_);
  const std::time_t* remembered = verified_.find(key);
  std::time_t good_until = remembered != nullptr ? *remembered : 0;
  lock.unlock();
  if (std::time(nullptr) >= good_until) {
    Verdict verdict = verify_chain(presented, good_until);
    // No download can mend a certificate that is for another name.
    if (name_error != X509_V_OK && !verdict.missing_issuer.empty()) return {name_error};
    if (verdict.error != X509_V_OK) return verdict;
    const std::lock_guard relock(mutex_);
    verified_[key] = good_until;
  }
  return {name_error};
}

Verdict CertificateVerifier::verify_chain(X509_STORE_CTX* presented, std::time_t& good_until) {
  Certificates downloaded;
  Chain chain = build_chain(roots(), presented, downloaded);
  // Roots are read one by one from the system's hashed directory. The bundle takes tens of milliseconds to
  // parse, so it is loaded only when a root is missing from that directory.
  if (lacks_root(chain.error)) {
    std::call_once(bundle_loaded_, [this] {
      X509_LOOKUP_load_file(X509_STORE_add_lookup(roots(), X509_LOOKUP_file()), nullptr,
                            X509_FILETYPE_DEFAULT);
    });
    chain = build_chain(roots(), presented, downloaded);
  }

  std::string download_error;
  bool download_may_work = false;
  std::set<std::string> tried;
  while (tried.size() < max_issuer_urls) {
    const auto url =
        std::ranges::find_if(chain.issuer_urls, [&](auto& each) { return !tried.contains(each); });
    if (url == chain.issuer_urls.end()) break;
    tried.insert(*url);
    const std::optional<IssuerCache::Download> download = issuers_.find(*url, Clock::now());
    if (!download) return {chain.error, *url};
    if (download->certificates.empty()) {
      download_error = fmt::format("{} could not be used: {}", *url, download->error);
      download_may_work |= download->may_pass;
      continue;
    }
    download_error.clear();
    downloaded.insert(downloaded.end(), download->certificates.begin(), download->certificates.end());
    chain = build_chain(roots(), presented, downloaded);
  }
  good_until = chain.good_until;
  return {chain.error, {}, std::move(download_error), download_may_work};
}

}  // namespace weft::net
