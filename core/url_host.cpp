#include "core/url_host.hpp"

#include <fmt/format.h>
#include <unicode/bytestream.h>
#include <unicode/idna.h>

#include <charconv>
#include <memory>
#include <optional>
#include <string>

#include "core/address.hpp"
#include "core/error.hpp"
#include "core/percent.hpp"

namespace weft {
namespace {

// Unicode normalisation is quadratic at worst, and no name that DNS can hold comes near this.
constexpr size_t max_unicode_host_bytes = 2048;

constexpr EncodeSet forbidden_in_domain(" #%/:<>?@[\\]^|");

// Reads a decimal, octal or hexadecimal part of an IPv4 address. A number that is too large saturates, since
// the caller refuses all such numbers alike.
std::optional<uint64_t> parse_ipv4_number(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const int radix = text.starts_with("0x") ? 16 : text.starts_with('0') ? 8 : 10;
  if (radix == 16) text.remove_prefix(2);
  uint64_t number = 0;
  for (const char c : text) {
    const int digit = ascii::hex_value(c);
    if (digit < 0 || digit >= radix) return std::nullopt;
    number = std::min(number * radix + digit, uint64_t{1} << 32);
  }
  return number;
}

bool ends_in_a_number(std::string_view name) {
  const std::string_view last = name.substr(name.rfind('.') + 1);
  return !last.empty() && (std::all_of(last.begin(), last.end(), ascii::is_digit) || parse_ipv4_number(last));
}

std::optional<uint32_t> parse_ipv4(std::string_view name) {
  uint64_t address = 0;
  for (int free_bits = 32; free_bits > 0; free_bits -= 8) {
    const auto number = parse_ipv4_number(ascii::take_field(name, '.'));
    if (!number || *number >> (name.empty() ? free_bits : 8) != 0) break;
    if (name.empty()) return static_cast<uint32_t>(address | *number);
    address |= *number << (free_bits - 8);
  }
  return std::nullopt;
}

void append_number(unsigned number, int radix, Buffer& out) {
  constexpr size_t max_digits = 10;
  char* const start = out.prepare(max_digits);
  out.commit(std::to_chars(start, start + max_digits, number, radix).ptr - start);
}

void append_ipv4(uint32_t address, Buffer& out) {
  for (int shift = 24; shift >= 0; shift -= 8) {
    append_number(address >> shift & 0xFF, 10, out);
    if (shift != 0) out.push_back('.');
  }
}

// Writes only hexadecimal groups, whereas inet_ntop may end with an IPv4 address, as in "::ffff:1.2.3.4".
void append_ipv6(const Address& address, Buffer& out) {
  constexpr size_t pieces = 8;
  const auto piece = [&](size_t i) { return address.bytes[2 * i] << 8 | address.bytes[2 * i + 1]; };
  size_t gap_at = pieces;
  size_t gap_size = 1;
  for (size_t i = 0, zeros = 0; i < pieces; ++i) {
    zeros = piece(i) == 0 ? zeros + 1 : 0;
    if (zeros <= gap_size) continue;
    gap_at = i + 1 - zeros;
    gap_size = zeros;
  }
  out.push_back('[');
  for (size_t i = 0; i < pieces; ++i) {
    if (i == gap_at) {
      out.append(i == 0 ? "::" : ":");
      i += gap_size - 1;
    } else {
      append_number(piece(i), 16, out);
      if (i + 1 < pieces) out.push_back(':');
    }
  }
  out.push_back(']');
}

bool append_ipv6_literal(std::string_view input, Buffer& out) {
  if (input.find(':') == std::string_view::npos || input.find('\0') != std::string_view::npos) return false;
  const auto address = Address::parse(input);
  if (address) append_ipv6(*address, out);
  return address.has_value();
}

const icu::IDNA& uts46() {
  static const std::unique_ptr<const icu::IDNA> instance = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<const icu::IDNA> made(icu::IDNA::createUTS46Instance(
        UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII, status));
    if (U_FAILURE(status)) throw Error(fmt::format("cannot load ICU's IDNA data: {}", u_errorName(status)));
    return made;
  }();
  return *instance;
}

// Empty on failure.
std::string domain_to_ascii(std::string_view name) {
  // The URL Standard turns CheckHyphens and VerifyDnsLength off; ICU has no switch for them.
  constexpr uint32_t tolerated = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                                 UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                                 UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
  if (name.size() > max_unicode_host_bytes) return {};
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  icu::IDNAInfo info;
  UErrorCode status = U_ZERO_ERROR;
  uts46().nameToASCII_UTF8({name.data(), static_cast<int32_t>(name.size())}, sink, info, status);
  if (U_FAILURE(status) || (info.getErrors() & ~tolerated) != 0) return {};
  return result;
}

void append_decoded_and_lowered(std::string_view input, Buffer& out) {
  for (size_t i = 0; i < input.size(); ++i) {
    const int escaped = escaped_byte(input.substr(i));
    out.push_back(ascii::to_lower(escaped < 0 ? input[i] : static_cast<char>(escaped)));
    if (escaped >= 0) i += 2;
  }
}

}  // namespace

bool append_host(std::string_view input, Buffer& out) {
  if (input.starts_with('[')) return append_ipv6_literal(input, out);

  const size_t start = out.size();
  append_decoded_and_lowered(input, out);
  std::string_view name = out.view().substr(start);
  if (std::any_of(name.begin(), name.end(), [](char c) { return (c & 0x80) != 0; })) {
    const std::string converted = domain_to_ascii(name);
    out.truncate(start);
    out.append(converted);
    name = out.view().substr(start);
  }
  const auto forbidden = [](char c) { return forbidden_in_domain.contains(c); };
  if (name.empty() || std::any_of(name.begin(), name.end(), forbidden)) return false;

  if (name.ends_with('.')) name.remove_suffix(1);
  if (!ends_in_a_number(name)) return true;
  const auto address = parse_ipv4(name);
  if (!address) return false;
  out.truncate(start);
  append_ipv4(*address, out);
  return true;
}

}  // namespace weft
