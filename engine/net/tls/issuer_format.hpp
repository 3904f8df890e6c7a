#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

// How a certificate says where its issuer can be downloaded, and what is found there (RFC 5280 4.2.2.1).
namespace weft::net {

using Certificates = std::vector<std::shared_ptr<X509>>;

// The http and https URLs among the certificate's caIssuers, in canonical form.
std::vector<std::string> issuer_urls(const X509* certificate);

// Reads one certificate or a PKCS #7 bundle. The RFC asks for DER, and some authorities serve PEM, so both
// are read. Self-signed certificates are left out: a chain can end only at a root that is trusted already.
Certificates read_issuers(std::string_view file);

}  // namespace weft::net
