#include "frontier/health/network_health.hpp"

#include "core/domain.hpp"

namespace weft {
namespace {

template <typename T>
void raise_to(std::atomic<T>& value, T at_least) {
  T seen = value.load(std::memory_order_relaxed);
  while (seen < at_least && !value.compare_exchange_weak(seen, at_least)) {
  }
}

}  // namespace

void NetworkHealth::answered(std::string_view host, Instant started) {
  const bool was_resolved = host != "localhost" && !is_ip_literal(host);
  raise_to(proven_, was_resolved ? Proven::resolver : Proven::network);
  raise_to(last_answered_, started);
}

bool NetworkHealth::blames_origin(Failure failure, Instant since, bool much_to_lose) {
  if (proven_ == Proven::nothing) return true;
  switch (failure) {
    case Failure::resolver_down: return proven_ != Proven::resolver;
    case Failure::proxy_down: return false;
    case Failure::refused: return !much_to_lose || has_worked_since(since);
    case Failure::proxy_refused:
    case Failure::unreachable:
    case Failure::connect_timeout: return has_worked_since(since);
    default: return true;
  }
}

bool NetworkHealth::has_worked_since(Instant since) {
  raise_to(evidence_needed_from_, since);
  return last_answered_.load() >= since;
}

}  // namespace weft
