#include "engine/net/address_guard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/ascii.hpp"
#include "core/domain.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace weft::net {
namespace {

using Ranges = std::vector<AddressRange>;

template <typename Texts = std::initializer_list<std::string_view>>
Ranges parse_ranges(const Texts& texts) {
  Ranges ranges;
  for (const std::string_view text : texts) {
    const auto range = AddressRange::parse(text);
    if (!range) {
      throw UsageError(
          fmt::format("fetch.allow_addresses: \"{}\" is not a range such as 10.0.0.0/8", printable(text)));
    }
    ranges.push_back(*range);
  }
  return ranges;
}

bool within(const Ranges& ranges, const Address& address) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](const auto& range) { return range.contains(address); });
}

Address ipv4_at(const Address& address, size_t offset) {
  Address ipv4;
  ipv4.bytes[10] = ipv4.bytes[11] = 0xFF;
  std::copy_n(&address.bytes[offset], 4, &ipv4.bytes[12]);
  return ipv4;
}

// Where packets to `address` end up once a translator or relay has handled them.
Address destination(const Address& address) {
  static const Ranges nat64 = parse_ranges({"64:ff9b::/96"});
  static const Ranges six_to_four = parse_ranges({"2002::/16"});
  if (within(nat64, address)) return ipv4_at(address, 12);
  if (within(six_to_four, address)) return ipv4_at(address, 2);
  return address;
}

}  // namespace

bool is_public(const Address& address) {
  static const Ranges global = parse_ranges({"0.0.0.0/0", "2000::/3"});
  static const Ranges special = parse_ranges({
      "0.0.0.0/8",         // This network; 0.0.0.0 reaches this machine.
      "10.0.0.0/8",        // Private
      "100.64.0.0/10",     // Carrier-grade NAT
      "127.0.0.0/8",       // Loopback
      "168.63.129.16/32",  // Public by the registry, but Azure's platform endpoint in each virtual machine.
      "169.254.0.0/16",    // Link-local, with the clouds' metadata services
      "172.16.0.0/12",     // Private
      "192.0.0.0/24",      // Protocol assignments
      "192.0.2.0/24",      // Documentation
      "192.88.99.0/24",    // 6to4 relays
      "192.168.0.0/16",    // Private
      "198.18.0.0/15",     // Benchmarking
      "198.51.100.0/24",   // Documentation
      "203.0.113.0/24",    // Documentation
      "224.0.0.0/3",       // Multicast, reserved and broadcast
      "2001::/23",         // Protocol assignments, with Teredo
      "2001:db8::/32",     // Documentation
      "3fff::/20",         // Documentation
  });
  const Address reached = destination(address);
  return within(global, reached) && !within(special, reached);
}

bool is_loopback(const Address& address) {
  static const Ranges loopback = parse_ranges({"127.0.0.0/8", "::1"});
  return within(loopback, address);
}

bool is_private_name(std::string_view host) {
  host = without_trailing_dot(host);
  const size_t dot = host.rfind('.');
  return dot == npos || is_within(host, "home.arpa") ||
         ascii::has_token("corp home internal intranet lan local localdomain svc", host.substr(dot + 1));
}

AddressGuard::AddressGuard(const std::vector<std::string>& allowed) : allowed_(parse_ranges(allowed)) {}

bool AddressGuard::allows(const Address& address) const {
  return within(allowed_, address) || is_public(address);
}

bool AddressGuard::allows_everything() const {
  return std::any_of(allowed_.begin(), allowed_.end(),
                     [](const auto& range) { return range.prefix_bits == 0; });
}

std::string AddressGuard::refusal(const Address& address) {
  return fmt::format("{0} is not a public address; to allow it, add \"{0}/{1}\" to fetch.allow_addresses",
                     address.str(), address.is_v4() ? 32 : 128);
}

}  // namespace weft::net
