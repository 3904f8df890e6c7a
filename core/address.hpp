#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

// An IP address. IPv4 is held in its IPv4-mapped form, so each address has one spelling.
struct Address {
  std::array<uint8_t, 16> bytes{};

  // "127.0.0.1", "::1" or "[::1]"
  static std::optional<Address> parse(std::string_view text);
  bool is_v4() const;
  std::string str() const;
  auto operator<=>(const Address&) const = default;
};

struct AddressRange {
  Address first;
  uint8_t prefix_bits = 128;  // Counted in the 128-bit form, so an IPv4 /8 is 104.

  // CIDR, or a single address.
  static std::optional<AddressRange> parse(std::string_view text);
  bool contains(const Address& address) const;
};

}  // namespace weft
