#include "engine/net/tls/issuer_format.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs7.h>
#include <openssl/x509v3.h>

#include "core/url.hpp"

namespace weft::net {
namespace {

constexpr size_t max_issuer_url_bytes = 1024;
constexpr size_t max_issuers_in_file = 16;

// Reading the flags makes OpenSSL decode the extensions now, before other threads can see the certificate.
void keep_issuer(X509* certificate, Certificates& kept) {
  if (kept.size() == max_issuers_in_file || (X509_get_extension_flags(certificate) & EXFLAG_SS) != 0) return;
  X509_up_ref(certificate);
  kept.emplace_back(certificate, X509_free);
}

void read_der(const unsigned char* bytes, long size, Certificates& kept) {
  const unsigned char* cursor = bytes;
  const std::unique_ptr<X509, decltype(&X509_free)> single(d2i_X509(nullptr, &cursor, size), X509_free);
  if (single) return keep_issuer(single.get(), kept);
  cursor = bytes;
  const std::unique_ptr<PKCS7, decltype(&PKCS7_free)> bundle(d2i_PKCS7(nullptr, &cursor, size), PKCS7_free);
  if (!bundle || !PKCS7_type_is_signed(bundle.get()) || bundle->d.sign == nullptr) return;
  const STACK_OF(X509)* certificates = bundle->d.sign->cert;
  for (int i = 0; i < sk_X509_num(certificates); ++i) keep_issuer(sk_X509_value(certificates, i), kept);
}

// PEM_read_bio() only undoes the armour. The typed readers would ask the terminal for a password if the file
// claimed to be encrypted.
void read_pem(std::string_view file, Certificates& kept) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(
      BIO_new_mem_buf(file.data(), static_cast<int>(file.size())), BIO_free);
  char* label = nullptr;
  char* headers = nullptr;
  unsigned char* bytes = nullptr;
  long size = 0;
  while (text && PEM_read_bio(text.get(), &label, &headers, &bytes, &size) == 1) {
    read_der(bytes, size, kept);
    OPENSSL_free(label);
    OPENSSL_free(headers);
    OPENSSL_free(bytes);
  }
}

}  // namespace

std::vector<std::string> issuer_urls(const X509* certificate) {
  const std::unique_ptr<AUTHORITY_INFO_ACCESS, decltype(&AUTHORITY_INFO_ACCESS_free)> places(
      static_cast<AUTHORITY_INFO_ACCESS*>(X509_get_ext_d2i(certificate, NID_info_access, nullptr, nullptr)),
      AUTHORITY_INFO_ACCESS_free);
  std::vector<std::string> urls;
  for (int i = 0; i < sk_ACCESS_DESCRIPTION_num(places.get()); ++i) {
    const ACCESS_DESCRIPTION* place = sk_ACCESS_DESCRIPTION_value(places.get(), i);
    if (OBJ_obj2nid(place->method) != NID_ad_ca_issuers || place->location->type != GEN_URI) continue;
    const ASN1_IA5STRING* uri = place->location->d.uniformResourceIdentifier;
    const std::string_view text(reinterpret_cast<const char*>(ASN1_STRING_get0_data(uri)),
                                ASN1_STRING_length(uri));
    if (text.size() > max_issuer_url_bytes) continue;
    if (const auto url = Url::parse(text)) urls.push_back(url->str());
  }
  return urls;
}

Certificates read_issuers(std::string_view file) {
  Certificates kept;
  if (file.empty()) return kept;
  read_der(reinterpret_cast<const unsigned char*>(file.data()), std::ssize(file), kept);
  if (kept.empty()) read_pem(file, kept);
  ERR_clear_error();
  return kept;
}

}  // namespace weft::net
