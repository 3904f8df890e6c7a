#pragma once

#include <queue>
#include <unordered_map>
#include <unordered_set>

#include "frontier/address_gate.hpp"
#include "frontier/backlog.hpp"
#include "frontier/health/prober.hpp"
#include "frontier/schedule/host_survey.hpp"

namespace weft {

// Chooses the next request among the hosts of one event loop. It has no sockets and no clock of its own.
//
// A host with something to ask is in exactly one place. It is in the heap under the time that it is due. Once
// due, it is in the line of its lane until that has room, or in the line at its address until that opens. An
// address with a line is in the heap too, so the top of the heap is the next thing that time alone can bring.
// Lines go by the rank of their hosts, and then by who was due first.
//
// A host that finds a crowd at its address gives its jobs back, and waits on disk. So one address never has
// many more hosts in memory than it can serve soon.
class Scheduler {
 public:
  Scheduler(const Settings& settings, PageBudget& budget, NetworkHealth& network, AddressGate& gate,
            Backlog& backlog, size_t connections, Epoch epoch);

  void deliver(Delivery delivery, Instant now);
  // Hosts of a class worse than `worst` go on waiting.
  std::optional<Permit> acquire(Instant now, Precedence worst = precedence::lowest_rank);
  // Call this once acquire() has no more. If overdue requests keep prompt hosts from a connection, it calls
  // `abandon` with their tickets' numbers. A request for which that returns true must soon be completed.
  void make_room(Instant now, const std::function<bool(uint64_t)>& abandon);
  void complete(Permit permit, Response response, Instant now);
  // Gives the host's next turn to a request in flight that has to be sent again, and returns the wait for it.
  // Returns nothing if the host has asked for a rest, which is too long to keep a request waiting.
  std::optional<Duration> book_resend(HostId host, Instant now) {
    return hosts_.at(host).host.book_resend(now);
  }
  // When acquire() or make_room() may next have something to do, unless a request ends before then.
  std::optional<Instant> next_due(Instant now) const;
  // How many requests are in flight. Look-ups don't count.
  size_t requests() const { return lanes_.requests(); }

  // Call this a few times a second. It forgets idle hosts, and probes the network when that is needed.
  void tidy(Instant now);
  void follow_clock(Instant now, WallTime wall) { context_.epoch.follow(now, wall); }
  void budget_grew(Instant now);
  // See HostContext::is_held_for_renderer. A host that is held is asked about again by tidy().
  void hold_hosts_if(std::function<bool(HostId)> is_held) {
    context_.is_held_for_renderer = std::move(is_held);
  }
  HostSurvey survey(Instant now) const;

  // The caller takes these away. Notices must reach the frontier before the fetches that followed them.
  std::vector<Notice>& notices() { return context_.notices; }
  std::vector<Fetched>& fetched() { return context_.fetched; }
  std::vector<ResourceResult>& resources() { return context_.resources; }

 private:
  struct Slot {
    HostState host;
    uint64_t stamp = 0;  // A heap entry for this host that has another stamp is out of date.
    Precedence precedence = 0;
    std::optional<Lane> lane;  // It is set while the host is in any line.
    Instant touched;
    std::optional<Instant> stays_until;  // Until then, a crowd at its address does not send it back to disk.

    // Whether it waits in a lane for hosts that have been slow or have failed.
    bool waits_behind_trouble() const { return lane && lane != Lane::prompt && lane != Lane::lookup; }
  };

  struct Entry {
    Instant at;
    uint64_t stamp;  // This is 0 if the entry is for an address.
    uint64_t key;    // The id of the host, or the key of the address.
    bool operator>(const Entry& other) const { return std::tie(at, stamp) > std::tie(other.at, other.stamp); }
  };

  struct Waiter {
    Precedence precedence = 0;
    uint64_t order = 0;
    HostId host = 0;
    std::optional<uint64_t> address;  // It is set if the host must pass the address gate.
    bool is_unstarted = false;        // It has yet to make a request: see Backlog.
    bool is_counted = false;          // The gate counts it as waiting.
    bool operator>(const Waiter& other) const {
      return std::tie(precedence, order) > std::tie(other.precedence, other.order);
    }
  };
  using Line = std::priority_queue<Waiter, std::vector<Waiter>, std::greater<>>;

  bool connections_are_scarce() const;
  bool resolves_first() const { return !gate_.open() || connections_are_scarce(); }
  Line& line_of(Lane lane) { return lane_lines_[static_cast<size_t>(lane)]; }

  void join_lane(Lane lane, const Waiter& waiter);
  void plan(Slot& slot, Instant now);
  void host_is_due(const Entry& entry, Instant now);
  void address_is_due(uint64_t address, Instant now);
  bool send_to_disk(Slot& slot, Instant now);
  std::optional<Lane> next_lane(Precedence worst, Instant now);
  bool passes_gate(const Waiter& waiter, Instant now);
  std::optional<Permit> permit(Slot& slot, Instant now);
  void probe_if_due(Instant now);

  HostContext context_;
  AddressGate& gate_;
  Backlog& backlog_;
  const size_t connections_;
  Lanes lanes_;
  std::unordered_map<HostId, Slot> hosts_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap_;
  std::array<Line, lane_count> lane_lines_;
  std::unordered_map<uint64_t, Line> address_lines_;
  std::unordered_set<HostId> held_;  // They may wait for nothing but the renderer.
  uint64_t last_stamp_ = 0;

  Prober prober_;
  Instant next_sweep_ = Instant::min();
};

}  // namespace weft
