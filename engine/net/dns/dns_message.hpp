#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

#include "core/address.hpp"

namespace weft::net {

// Makes an Address from its 4 or 16 bytes in network order.
Address address_from_bytes(std::string_view bytes);

struct AddressRecords {
  std::vector<Address> addresses;
  std::chrono::seconds ttl = std::chrono::seconds::max();  // The smallest of any record, CNAMEs included.
};

// Returns the A and AAAA records in a DNS response (RFC 1035 4.1), or nothing if it is malformed. It does not
// validate names. The parser in c-ares 1.18 does, and so refuses a CNAME such as "*.cdn.test", which
// RFC 2181 11 allows.
std::optional<AddressRecords> read_address_records(std::string_view message);

}  // namespace weft::net
