#include "store/seen/fingerprint.hpp"

#include "core/ascii.hpp"
#include "core/percent.hpp"

namespace weft {
namespace {

std::string with_normal_escapes(std::string_view url) {
  std::string normal;
  for (size_t i = 0; i < url.size(); ++i) {
    const int escaped = escaped_byte(url.substr(i));
    if (escaped < 0) {
      // A stray "%" must not join what follows to form an escape.
      normal += url[i] == '%' ? std::string_view("%%") : url.substr(i, 1);
      continue;
    }
    const auto byte = static_cast<char>(escaped);
    if (ascii::is_alnum(byte) || byte == '-' || byte == '.' || byte == '_' || byte == '~') {
      normal += byte;
    } else {
      normal += {'%', ascii::to_lower(url[i + 1]), ascii::to_lower(url[i + 2])};
    }
    i += 2;
  }
  return normal;
}

}  // namespace

Fingerprint fingerprint(UrlView url, Purpose purpose) {
  const uint64_t seed = purpose == Purpose::sitemap ? 1 : 0;
  const bool escaped = url.target().find('%') != std::string_view::npos;
  const Hash128 own = escaped ? hash128(with_normal_escapes(url.str()), seed) : hash128(url.str(), seed);
  return {host_id(url.host()) >> 32 << 32 | (own.high & UINT32_MAX), own.low};
}

}  // namespace weft
