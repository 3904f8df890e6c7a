#pragma once

#include <deque>
#include <queue>
#include <unordered_map>

#include "frontier/health/prober.hpp"
#include "frontier/schedule/address_gate.hpp"
#include "frontier/schedule/host_state.hpp"

namespace weft {

// What one scheduler's hosts are doing.
struct HostSurvey {
  uint64_t hosts = 0;                                              // How many have work.
  std::array<uint64_t, static_cast<size_t>(Wait::count)> waits{};  // How many wait for each thing.
  std::vector<HostActivity> longest_tails;
  std::vector<HostActivity> busiest;
  std::vector<HostActivity> slowest;
  std::vector<HostActivity> failing;  // Those that wait for a recovery or a retry.

  uint64_t waiting_for(Wait wait) const { return waits[static_cast<size_t>(wait)]; }
  // Adds `other`, keeping the first few of each list.
  void merge(const HostSurvey& other);
};

// Chooses the next request among the hosts of one event loop. It has no sockets and no clock of its own.
//
// A host with something to ask is in exactly one place: in the heap under the time that it is due, or, once
// due, in the line at its address. An address with a line is in the heap too, under the time that it opens.
// So the top of the heap is always the next thing that can happen, and a crowded address costs one entry.
class Scheduler {
 public:
  Scheduler(const Settings& settings, PageBudget& budget, NetworkHealth& network, AddressGate& gate,
            Epoch epoch);

  void deliver(Delivery delivery, Instant now);
  std::optional<Permit> acquire(Instant now);
  void complete(Permit permit, Response response, Instant now);
  // Gives the host's next turn to a request in flight that has to be sent again, and returns the wait for it.
  // Returns nothing if the host has asked for a rest, which is too long to keep a request waiting.
  std::optional<Duration> book_resend(HostId host, Instant now) {
    return hosts_.at(host).host.book_resend(now);
  }
  // When acquire() may next have an answer.
  std::optional<Instant> next_due() const;

  // Call this a few times a second. It forgets idle hosts, and probes the network when that is needed.
  void tidy(Instant now);
  void follow_clock(Instant now, WallTime wall) { context_.epoch.follow(now, wall); }
  void budget_grew(Instant now);
  HostSurvey survey(Instant now) const;

  // The caller takes these away. Notices must reach the frontier before the fetches that followed them.
  std::vector<Notice>& notices() { return context_.notices; }
  std::vector<Fetched>& fetched() { return context_.fetched; }

 private:
  struct Slot {
    HostState host;
    uint64_t stamp = 0;  // A heap entry for this host that has another stamp is out of date.
    bool in_line = false;
    Instant touched;
  };

  struct Entry {
    Instant at;
    uint64_t stamp;  // This is 0 if the entry is for an address.
    uint64_t key;    // The id of the host, or the key of the address.
    bool operator>(const Entry& other) const { return std::tie(at, stamp) > std::tie(other.at, other.stamp); }
  };

  void plan(Slot& slot, Instant now);
  std::optional<Permit> host_is_due(const Entry& entry, Instant now);
  std::optional<Permit> address_is_due(uint64_t address, Instant now);
  std::optional<Permit> permit(Slot& slot, Instant now);
  void probe_if_due(Instant now);

  HostContext context_;
  AddressGate& gate_;
  std::unordered_map<HostId, Slot> hosts_;
  std::unordered_map<uint64_t, std::deque<HostId>> lines_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap_;
  uint64_t last_stamp_ = 0;

  Prober prober_;
  Instant next_sweep_ = Instant::min();
};

}  // namespace weft
