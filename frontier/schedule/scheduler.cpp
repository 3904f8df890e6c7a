#include "frontier/schedule/scheduler.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;

// An idle host is likely to get more URLs soon, and is cheaper to keep than to load again.
constexpr Duration linger = 10s;
constexpr Duration stay_at_crowded_address = 1min;
// A full lane can get room from time alone, as its requests grow old.
constexpr Duration lane_poll = 20ms;

}  // namespace

Scheduler::Scheduler(const Settings& settings, PageBudget& budget, NetworkHealth& network, AddressGate& gate,
                     Backlog& backlog, size_t connections, Epoch epoch)
    : context_{settings, budget, network, epoch, std::mt19937_64(epoch.start.time_since_epoch().count())},
      gate_(gate),
      backlog_(backlog),
      connections_(connections),
      lanes_(connections),
      prober_(network, settings.fetch.retry_delay) {}

bool Scheduler::connections_are_scarce() const {
  return hosts_.size() * context_.settings.politeness.connections_per_host > connections_;
}

void Scheduler::deliver(Delivery delivery, Instant now) {
  const HostId id = host_id(delivery.host);
  auto found = hosts_.find(id);
  if (found == hosts_.end()) {
    found = hosts_.emplace(id, Slot{HostState(delivery.host, delivery.memory, context_, now)}).first;
  }
  Slot& slot = found->second;
  if (std::holds_alternative<ProbeTarget>(delivery.body)) prober_.add_target(id);
  if (const auto* batch = std::get_if<JobBatch>(&delivery.body)) {
    slot.precedence = batch->precedence;
    if (batch->from_crowded_line) slot.stays_until = now + stay_at_crowded_address;
  }
  slot.host.accept(std::move(delivery.body), now);
  plan(slot, now);
}

// Puts the host in the heap under the time at which it is next due, in place of any entry that it had.
void Scheduler::plan(Slot& slot, Instant now) {
  slot.touched = now;
  slot.stamp = ++last_stamp_;
  const auto due = slot.host.due(now);
  // Another thread may lift the hold at any time, so asking now whether the host is held would come too late.
  if (!due && context_.is_held_for_renderer && slot.host.has_jobs()) held_.insert(slot.host.id());
  if (due && !slot.lane) heap_.push({*due, slot.stamp, slot.host.id()});
}

std::optional<Instant> Scheduler::next_due(Instant now) const {
  std::optional<Instant> due;
  if (!heap_.empty()) due = heap_.top().at;
  if (std::ranges::all_of(lane_lines_, &Line::empty)) return due;
  return std::min(due.value_or(Instant::max()), now + lane_poll);
}

std::optional<Permit> Scheduler::acquire(Instant now, Precedence worst) {
  while (true) {
    while (!heap_.empty() && heap_.top().at <= now) {
      const Entry entry = heap_.top();
      heap_.pop();
      entry.stamp == 0 ? address_is_due(entry.key, now) : host_is_due(entry, now);
    }
    const std::optional<Lane> lane = next_lane(worst, now);
    if (!lane) return std::nullopt;
    const Waiter waiter = line_of(*lane).top();
    line_of(*lane).pop();
    if (waiter.is_unstarted) --backlog_.unstarted;
    if (!passes_gate(waiter, now)) continue;
    if (auto granted = permit(hosts_.at(waiter.host), now)) return granted;
  }
}

void Scheduler::host_is_due(const Entry& entry, Instant now) {
  const auto found = hosts_.find(entry.key);
  if (found == hosts_.end() || found->second.stamp != entry.stamp) return;
  Slot& slot = found->second;
  const Lane lane = slot.host.lane(resolves_first());
  // Others wait on a side request or a resource, so it goes first.
  Waiter waiter{
      slot.host.has_side_request() || slot.host.has_resource_jobs() ? Precedence() : slot.precedence,
      ++last_stamp_, entry.key};
  if (!gate_.open() && slot.host.address() && !is_lookup(lane)) {
    waiter.address = address_key(*slot.host.address());
    if (gate_.waiting(*waiter.address, now) >= gate_.crowd() && send_to_disk(slot, now)) return;
    // A host that may wait long for its lane does not keep its address busy.
    waiter.is_counted = lane == Lane::prompt;
    if (waiter.is_counted) gate_.join(*waiter.address, now);
  }
  slot.lane = lane;
  waiter.is_unstarted = lane == Lane::lookup || (lane == Lane::prompt && !slot.stays_until);
  const auto at_address = waiter.address ? address_lines_.find(*waiter.address) : address_lines_.end();
  at_address != address_lines_.end() ? at_address->second.push(waiter) : join_lane(lane, waiter);
}

void Scheduler::join_lane(Lane lane, const Waiter& waiter) {
  if (waiter.is_unstarted) ++backlog_.unstarted;
  line_of(lane).push(waiter);
}

bool Scheduler::send_to_disk(Slot& slot, Instant now) {
  if (slot.stays_until > now) return false;
  std::vector<FetchJob> jobs = slot.host.give_back_jobs();
  if (jobs.empty()) return false;
  context_.notices.emplace_back(notice::Crowded{*slot.host.address(), std::move(jobs)});
  // A host that has made no request has nothing worth keeping.
  const HostId id = slot.host.id();
  if (!slot.stays_until && slot.host.idle_from() <= now && !prober_.is_target(id)) hosts_.erase(id);
  return true;
}

// The first host at the address moves to its lane, where it may still have to wait for a connection.
void Scheduler::address_is_due(uint64_t address, Instant now) {
  if (const Duration wait = gate_.wait_to_start(address, now); wait != Duration())
    return heap_.push({now + wait, 0, address});
  Line& line = address_lines_.at(address);
  join_lane(*hosts_.at(line.top().host).lane, line.top());
  line.pop();
  if (line.empty()) {
    address_lines_.erase(address);
  } else {
    heap_.push({now + gate_.spacing(), 0, address});
  }
}

// The lane with the best host among those that have room.
std::optional<Lane> Scheduler::next_lane(Precedence worst, Instant now) {
  std::optional<Lane> best;
  for (const Lane lane : {Lane::prompt, Lane::slow, Lane::silent, Lane::lookup, Lane::repeated_lookup}) {
    const Line& line = line_of(lane);
    if (line.empty() || line.top().precedence > worst || (best && line.top() > line_of(*best).top()))
      continue;
    if (lanes_.has_room(lane, connections_are_scarce(), now)) best = lane;
  }
  return best;
}

// If the host's address is shut, the host joins the line there.
bool Scheduler::passes_gate(const Waiter& waiter, Instant now) {
  if (!waiter.address) return true;
  const Duration wait = gate_.start(*waiter.address, now);
  if (wait == Duration()) {
    if (waiter.is_counted) gate_.leave(*waiter.address, now);
    return true;
  }
  const auto [line, is_new] = address_lines_.try_emplace(*waiter.address);
  line->second.push(waiter);
  if (is_new) heap_.push({now + wait, 0, *waiter.address});
  return false;
}

std::optional<Permit> Scheduler::permit(Slot& slot, Instant now) {
  const Lane lane = *std::exchange(slot.lane, std::nullopt);
  // The host is asked again, since its robots.txt may have expired or its lane changed while it waited.
  std::optional<Permit> granted;
  if (slot.host.due(now) == now && slot.host.lane(resolves_first()) == lane)
    granted = slot.host.permit(now, resolves_first());
  if (granted) {
    granted->ticket = lanes_.start(lane, connections_are_scarce() && slot.host.may_abandon(*granted), now);
    if (!slot.stays_until && !granted->is_for<ask::Address>())
      slot.stays_until = now + stay_at_crowded_address;
  }
  plan(slot, now);
  return granted;
}

void Scheduler::make_room(Instant now, const std::function<bool(uint64_t)>& abandon) {
  while (const auto number = lanes_.take_overdue(line_of(Lane::prompt).size(), now)) {
    if (abandon(*number)) lanes_.note_abandoning(*number);
  }
}

void Scheduler::complete(Permit permit, Response response, Instant now) {
  if (response.status != 0) prober_.add_target(permit.host);
  Slot& slot = hosts_.at(permit.host);
  const bool was_slow = response.elapsed > lanes_.patience();
  if (lanes_.end(permit.ticket, response) && response.failure != Failure::none) {
    slot.host.take_back(std::move(permit), now);
  } else {
    slot.host.complete(std::move(permit), std::move(response), was_slow, now);
  }
  plan(slot, now);
}

void Scheduler::budget_grew(Instant now) {
  for (auto& [id, slot] : hosts_) {
    if (slot.host.has_jobs()) plan(slot, now);
  }
}

void Scheduler::tidy(Instant now) {
  probe_if_due(now);
  for (const HostId id : std::exchange(held_, {})) {
    if (const auto found = hosts_.find(id); found != hosts_.end()) plan(found->second, now);
  }
  if (now < next_sweep_) return;
  next_sweep_ = now + linger / 2;
  std::erase_if(hosts_, [&](const auto& entry) {
    const Slot& slot = entry.second;
    const auto idle = slot.host.idle_from();
    return idle && *idle <= now && slot.touched + linger <= now && !slot.lane &&
           !prober_.is_target(entry.first);
  });
}

void Scheduler::probe_if_due(Instant now) {
  prober_.probe_if_due(now, [&](HostId host) {
    Slot& slot = hosts_.at(host);
    if (slot.waits_behind_trouble() || !slot.host.probe()) return false;
    plan(slot, now);
    return true;
  });
}

HostSurvey Scheduler::survey(Instant now) const {
  HostSurvey survey;
  for (const auto& [id, slot] : hosts_) survey.add(slot.host, slot.waits_behind_trouble(), now);
  return survey;
}

}  // namespace weft
