#include "frontier/queue/cookie_gates.hpp"

#include "core/domain.hpp"
#include "frontier/queue/marks.hpp"
#include "store/db/record_index.hpp"

namespace weft {
namespace {

Fingerprint gate_key(Mark mark, UrlView gate, uint64_t index = 0) {
  const Fingerprint url = fingerprint(gate);
  return mark_key(host_id(gate.host()), mark, wire::key(url.high, url.low, index));
}

}  // namespace

void CookieGates::add_waiter(UrlView gate, RecordId id) {
  const uint64_t waiters = store_.find(gate_key(Mark::gate_waiters, gate)).value_or(0);
  store_.put(gate_key(Mark::gate_waiter, gate, waiters), id);
  store_.put(gate_key(Mark::gate_waiters, gate), waiters + 1);
}

void CookieGates::note_redirect(std::string_view url, RecordId id, WallTime asked_at,
                                std::string_view target) {
  const UrlView gate(target);
  if (url == target || registrable_domain(gate.host()) != registrable_domain(UrlView(url).host())) return;
  if (admission_.is_queued(target)) return add_waiter(gate, id);
  const auto mark = store_.find(gate_key(Mark::gate, gate));
  if (!mark) return;
  const WallTime passed_at{std::chrono::milliseconds(*mark)};
  if (passed_at < run_start_) {
    add_waiter(gate, id);
    refetch(admission_.record_of(target, Purpose::page));
  } else if (asked_at <= passed_at) {
    refetch(id);
  }
  // Otherwise the request had the cookie, and was redirected all the same.
}

void CookieGates::note_result(std::string_view url, std::optional<WallTime> passed_at) {
  // The list of a URL that is no gate is left as it is. Its records are checked before they are used.
  if (!passed_at) return;
  const UrlView gate(url);
  const bool is_known_gate = store_.find(gate_key(Mark::gate, gate)).has_value();
  store_.put(gate_key(Mark::gate, gate), passed_at->time_since_epoch().count());
  const uint64_t waiters = store_.find(gate_key(Mark::gate_waiters, gate)).value_or(0);
  // One redirect to a URL that sets a cookie is an ordinary chain, which comes back by itself if it means to.
  if (waiters < 2 && !is_known_gate) return;
  store_.put(gate_key(Mark::gate_waiters, gate), 0);
  for (uint64_t index = 0; index < waiters; ++index) {
    const RecordId id = store_.find(gate_key(Mark::gate_waiter, gate, index)).value_or(0);
    if (!record_index::replacement(store_.txn(), id)) refetch(id);
  }
}

void CookieGates::refetch(RecordId id) {
  if (id == 0) return;
  const Record& record = store_.read(id, decoder_);
  if (record.kind == RecordKind::page) admission_.refetch(record.page);
}

}  // namespace weft
