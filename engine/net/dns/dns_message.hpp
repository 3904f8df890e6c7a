#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

#include "core/address.hpp"

namespace weft::net {

// From the 4 or 16 bytes of an address in network order.
Address address_from_bytes(std::string_view bytes);

struct AddressRecords {
  std::vector<Address> addresses;
  std::chrono::seconds ttl = std::chrono::seconds::max();  // The least in the answer, aliases included.
};

// The A and AAAA records in a DNS response (RFC 1035 4.1); nothing if it is malformed. Names are skipped, not
// judged: c-ares 1.18's own reader refuses an alias such as "*.cdn.test", which RFC 2181 11 allows.
std::optional<AddressRecords> read_address_records(std::string_view message);

}  // namespace weft::net
