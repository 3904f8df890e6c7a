#pragma once

#include <openssl/types.h>

namespace weft::net {

// Returns the OpenSSL library context to use for TLS connections, or null for OpenSSL's default one. It lasts
// as long as the process.
//
// For each certificate that it parses, OpenSSL 3.0 searches all its decoders and key types afresh, which is
// much of a handshake's time. This context offers the default provider's algorithms, without the decoders
// that no certificate needs. It is not used from OpenSSL 3.2, which caches that search, nor in FIPS mode.
// docs/network.md gives the saving.
OSSL_LIB_CTX* lean_library();

}  // namespace weft::net
