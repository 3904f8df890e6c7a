#include "engine/net/tls/lean_library.hpp"

#include <openssl/core_dispatch.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

#include <array>
#include <vector>

#include "core/ascii.hpp"

namespace weft::net {
namespace {

OSSL_PROVIDER* default_provider() {
  static OSSL_PROVIDER* const provider = OSSL_PROVIDER_try_load(nullptr, "default", 1);
  return provider;
}

bool reads_certificate_keys(const OSSL_ALGORITHM& decoder) {
  std::string_view names = decoder.algorithm_names;
  return ascii::has_token("RSA RSA-PSS EC ED25519 ED448", ascii::take_field(names, ':')) &&
         ascii::has_token(decoder.property_definition, "structure=SubjectPublicKeyInfo");
}

std::vector<OSSL_ALGORITHM> certificate_decoders() {
  int uncached = 0;
  std::vector<OSSL_ALGORITHM> kept;
  const OSSL_ALGORITHM* decoder =
      OSSL_PROVIDER_query_operation(default_provider(), OSSL_OP_DECODER, &uncached);
  for (; decoder->algorithm_names != nullptr; ++decoder) {
    if (reads_certificate_keys(*decoder)) kept.push_back(*decoder);
  }
  kept.push_back(*decoder);  // The end mark.
  return kept;
}

const OSSL_ALGORITHM* query_operation(void* /*context*/, int operation, int* uncached) {
  static const std::vector<OSSL_ALGORITHM> decoders = certificate_decoders();
  const OSSL_ALGORITHM* all = OSSL_PROVIDER_query_operation(default_provider(), operation, uncached);
  return operation == OSSL_OP_DECODER ? decoders.data() : all;
}

int get_capabilities(void* /*context*/, const char* capability, OSSL_CALLBACK* callback, void* argument) {
  return OSSL_PROVIDER_get_capabilities(default_provider(), capability, callback, argument);
}

int start_provider(const OSSL_CORE_HANDLE* /*handle*/, const OSSL_DISPATCH* /*core*/,
                   const OSSL_DISPATCH** functions, void** context) {
  static const std::array<OSSL_DISPATCH, 3> table = {{
      {OSSL_FUNC_PROVIDER_QUERY_OPERATION, reinterpret_cast<void (*)()>(query_operation)},
      {OSSL_FUNC_PROVIDER_GET_CAPABILITIES, reinterpret_cast<void (*)()>(get_capabilities)},
      {0, nullptr},
  }};
  *functions = table.data();
  *context = OSSL_PROVIDER_get0_provider_ctx(default_provider());
  return 1;
}

OSSL_LIB_CTX* make_library() {
  const bool helps = OPENSSL_version_major() == 3 && OPENSSL_version_minor() < 2;
  if (!helps || EVP_default_properties_is_fips_enabled(nullptr) == 1) return nullptr;
  if (OSSL_PROVIDER_available(nullptr, "default") != 1 || default_provider() == nullptr) return nullptr;
  OSSL_LIB_CTX* library = OSSL_LIB_CTX_new();
  if (library != nullptr && OSSL_PROVIDER_add_builtin(library, "weft", start_provider) == 1 &&
      OSSL_PROVIDER_load(library, "weft") != nullptr) {
    return library;
  }
  OSSL_LIB_CTX_free(library);
  return nullptr;
}

}  // namespace

OSSL_LIB_CTX* lean_library() {
  static OSSL_LIB_CTX* const library = make_library();
  return library;
}

}  // namespace weft::net
