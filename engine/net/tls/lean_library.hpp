#pragma once

#include <openssl/types.h>

namespace weft::net {

// The OpenSSL library context for TLS connections, which lasts as long as the process; null for the default.
//
// For each certificate that it parses, OpenSSL 3.0 searches all its decoders and key types afresh, which is
// much of a handshake. This context has the default provider's own algorithms, less the decoders that no
// certificate needs. It is not used with later versions, which cache that search, nor in FIPS mode.
OSSL_LIB_CTX* lean_library();

}  // namespace weft::net
