#include "frontier/schedule/address_gate.hpp"

#include "core/hash.hpp"
#include "store/io/wire.hpp"

namespace weft {

uint64_t address_key(const Address& address) { return hash64(wire::bytes_of(address)); }

AddressGate::Times& AddressGate::Stripe::of(uint64_t address, Instant now) {
  if (times.size() >= sweep_at) {
    std::erase_if(times, [&](const auto& entry) {
      return std::max(entry.second.next_start, entry.second.next_send) <= now;
    });
    sweep_at = 64 + times.size() * 2;
  }
  return times[address];
}

Duration AddressGate::start(uint64_t address, Instant now) {
  Stripe& stripe = stripes_[address % stripes_.size()];
  const std::lock_guard lock(stripe.mutex);
  Times& times = stripe.of(address, now);
  if (now < times.next_start) return times.next_start - now;
  times.next_start = now + spacing_;
  return {};
}

Duration AddressGate::send(uint64_t address, Instant now) {
  Stripe& stripe = stripes_[address % stripes_.size()];
  const std::lock_guard lock(stripe.mutex);
  Times& times = stripe.of(address, now);
  if (now < times.next_send) {
    // The first gate is held back too. Otherwise open connections would pile up at this one.
    times.next_start = std::max(times.next_start, times.next_send + spacing_);
    return times.next_send - now;
  }
  times.next_send = now + spacing_;
  return {};
}

}  // namespace weft
