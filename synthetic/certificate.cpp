#include "synthetic/certificate.hpp"

#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <atomic>

#include "core/address.hpp"
#include "core/error.hpp"

namespace weft::synthetic {
namespace {

void require(bool done) {
  if (!done) throw Error("OpenSSL can't make a certificate");
}

template <typename Write>
std::string written_by(const Write& write) {
  const std::unique_ptr<BIO, int (*)(BIO*)> memory(BIO_new(BIO_s_mem()), BIO_free);
  write(memory.get());
  char* bytes = nullptr;
  const size_t size = BIO_get_mem_data(memory.get(), &bytes);
  return {bytes, size};
}

std::string alternative_names(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) {
    if (!list.empty()) list += ',';
    list += (Address::parse(name) ? "IP:" : "DNS:") + name;
  }
  return list;
}

}  // namespace

Certificate::Certificate(const std::string& name, Validity validity, const Certificate* issuer)
    : key_(EVP_EC_gen("P-256"), EVP_PKEY_free), x509_(X509_new(), X509_free), is_root_(issuer == nullptr) {
  static std::atomic<long> serial = 0;
  require(key_ && x509_);
  X509* x509 = x509_.get();
  X509_set_version(x509, X509_VERSION_3);
  ASN1_INTEGER_set(X509_get_serialNumber(x509), ++serial);
  X509_gmtime_adj(X509_getm_notBefore(x509), std::chrono::seconds(validity.from).count());
  X509_gmtime_adj(X509_getm_notAfter(x509), std::chrono::seconds(validity.until).count());
  X509_NAME_add_entry_by_txt(X509_get_subject_name(x509), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
  X509_set_issuer_name(x509, X509_get_subject_name(issuer == nullptr ? x509 : issuer->x509_.get()));
  require(X509_set_pubkey(x509, key_.get()) == 1);
  if (issuer != nullptr && !issuer->is_root_) {
    chain_ = issuer->chain_;
    chain_.insert(chain_.begin(), issuer->x509_);
  }
}

void Certificate::extend(int id, const std::string& value, const Certificate& issuer) const {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer.x509_.get(), x509_.get(), nullptr, nullptr, 0);
  const std::unique_ptr<X509_EXTENSION, void (*)(X509_EXTENSION*)> extension(
      X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()), X509_EXTENSION_free);
  require(extension && X509_add_ext(x509_.get(), extension.get(), -1) == 1);
}

void Certificate::sign(const Certificate& issuer) const {
  extend(NID_subject_key_identifier, "hash", issuer);
  if (!is_root_) extend(NID_authority_key_identifier, "keyid", issuer);
  std::string places;
  for (const std::string& url : issuer.urls_)
    places += (places.empty() ? "caIssuers;URI:" : ",caIssuers;URI:") + url;
  if (!places.empty()) extend(NID_info_access, places, issuer);
  require(X509_sign(x509_.get(), issuer.key_.get(), EVP_sha256()) > 0);
}

void Certificate::sign_as_authority(const Certificate& issuer) const {
  extend(NID_basic_constraints, "critical,CA:TRUE", issuer);
  extend(NID_key_usage, "critical,keyCertSign,cRLSign", issuer);
  sign(issuer);
}

Certificate Certificate::root(const std::string& name) {
  Certificate made(name, {}, nullptr);
  made.sign_as_authority(made);
  return made;
}

Certificate Certificate::issue_intermediate(const std::string& name, Validity validity) const {
  Certificate made(name, validity, this);
  made.sign_as_authority(*this);
  return made;
}

Certificate Certificate::issue_leaf(const std::vector<std::string>& names, Validity validity) const {
  Certificate made(names.at(0), validity, this);
  made.extend(NID_basic_constraints, "critical,CA:FALSE", *this);
  made.extend(NID_key_usage, "critical,digitalSignature", *this);
  made.extend(NID_ext_key_usage, "serverAuth", *this);
  made.extend(NID_subject_alt_name, alternative_names(names), *this);
  made.sign(*this);
  return made;
}

Certificate Certificate::issue_by_common_name(const std::string& name) const {
  Certificate made(name, {}, this);
  made.sign(*this);
  return made;
}

Certificate Certificate::published_at(std::vector<std::string> urls) const {
  Certificate published = *this;
  published.urls_ = std::move(urls);
  return published;
}

Certificate Certificate::without_chain() const {
  Certificate alone = *this;
  alone.chain_.clear();
  return alone;
}

std::string Certificate::pem() const {
  return written_by([this](BIO* out) {
    PEM_write_bio_X509(out, x509_.get());
    for (const auto& intermediate : chain_) PEM_write_bio_X509(out, intermediate.get());
  });
}

std::string Certificate::der() const {
  return written_by([this](BIO* out) { i2d_X509_bio(out, x509_.get()); });
}

std::string Certificate::key_pem() const {
  return written_by(
      [this](BIO* out) { PEM_write_bio_PrivateKey(out, key_.get(), nullptr, nullptr, 0, nullptr, nullptr); });
}

bool Certificate::present_on(SSL* connection) const {
  return SSL_use_cert_and_key(connection, x509_.get(), key_.get(), nullptr, 1) == 1 &&
         std::ranges::all_of(chain_, [&](auto& x509) { return SSL_add1_chain_cert(connection, x509.get()); });
}

}  // namespace weft::synthetic
