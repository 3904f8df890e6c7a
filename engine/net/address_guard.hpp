#pragma once

#include <string>
#include <vector>

#include "core/address.hpp"

namespace weft::net {

// Whether the address is a globally reachable host, by IANA's special-purpose address registries. An IPv6
// address that stands for an IPv4 one (mapped, NAT64, 6to4) is judged as that.
bool is_public(const Address& address);

bool is_loopback(const Address& address);

// Whether only a private network can resolve this name, as with "intranet" or "db.internal".
bool is_private_name(std::string_view host);

// Keeps a crawl out of the networks behind the machine that runs it.
class AddressGuard {
 public:
  // Takes fetch.allow_addresses. Throws UsageError for an entry that is no address range.
  explicit AddressGuard(const std::vector<std::string>& allowed);

  bool allows(const Address& address) const;
  bool allows_everything() const;

  static std::string refusal(const Address& address);

 private:
  std::vector<AddressRange> allowed_;
};

}  // namespace weft::net
