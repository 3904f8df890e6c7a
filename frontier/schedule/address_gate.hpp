#pragma once

#include <mutex>
#include <unordered_map>

#include "core/address.hpp"
#include "core/time.hpp"

namespace weft {

uint64_t address_key(const Address& address);

// Spaces the requests to each address. Hosts of different event loops can share an address, so all loops
// share this. There are two gates, because connecting takes a varying time: one before a fetch starts, which
// keeps waiting hosts from holding connections, and one as the request is sent, which is what the server
// sees.
class AddressGate {
 public:
  explicit AddressGate(Duration spacing) : spacing_(spacing) {}

  // Whether it never holds anything back.
  bool open() const { return spacing_ == Duration::zero(); }
  Duration spacing() const { return spacing_; }

  // Each returns how long to wait before asking again; zero lets the caller through, and shuts the gate.
  Duration start(uint64_t address, Instant now);
  Duration send(uint64_t address, Instant now);

 private:
  struct Times {
    Instant next_start;
    Instant next_send;
  };

  struct Stripe {
    std::mutex mutex;
    std::unordered_map<uint64_t, Times> times;
    size_t sweep_at = 64;

    Times& of(uint64_t address, Instant now);
  };

  const Duration spacing_;
  std::array<Stripe, 64> stripes_;
};

}  // namespace weft
