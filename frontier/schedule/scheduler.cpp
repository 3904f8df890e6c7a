#include "frontier/schedule/scheduler.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;

// An idle host is likely to get more URLs soon, and is cheaper to keep than to load again.
constexpr Duration linger = 10s;
constexpr size_t hosts_listed = 10;

template <typename Measure>
bool belongs_in(const std::vector<HostActivity>& top, const HostActivity& host,
                Measure HostActivity::*measure) {
  return host.*measure > 0 && (top.size() < hosts_listed || host.*measure > top.back().*measure);
}

template <typename Measure>
void keep_top(std::vector<HostActivity>& top, const HostActivity& host, Measure HostActivity::*measure) {
  if (!belongs_in(top, host, measure)) return;
  top.insert(
      std::find_if(top.begin(), top.end(), [&](const auto& other) { return other.*measure < host.*measure; }),
      host);
  if (top.size() > hosts_listed) top.pop_back();
}

}  // namespace

void HostSurvey::merge(const HostSurvey& other) {
  hosts += other.hosts;
  for (size_t i = 0; i < waits.size(); ++i) waits[i] += other.waits[i];
  for (const auto& host : other.longest_tails) keep_top(longest_tails, host, &HostActivity::tail_seconds);
  for (const auto& host : other.busiest) keep_top(busiest, host, &HostActivity::fetched);
  for (const auto& host : other.slowest) keep_top(slowest, host, &HostActivity::mean_ms);
  for (const auto& host : other.failing) keep_top(failing, host, &HostActivity::queued);
}

Scheduler::Scheduler(const Settings& settings, PageBudget& budget, NetworkHealth& network, AddressGate& gate,
                     Epoch epoch)
    : context_{settings, budget, network, epoch, std::mt19937_64(epoch.start.time_since_epoch().count())},
      gate_(gate),
      prober_(network, settings.fetch.retry_delay) {}

void Scheduler::deliver(Delivery delivery, Instant now) {
  const HostId id = host_id(delivery.host);
  auto found = hosts_.find(id);
  if (found == hosts_.end()) {
    found = hosts_.emplace(id, Slot{HostState(delivery.host, delivery.memory, context_, now)}).first;
  }
  if (std::holds_alternative<ProbeTarget>(delivery.body)) prober_.add_target(id);
  found->second.host.accept(std::move(delivery.body), now);
  plan(found->second, now);
}

// Puts the host in the heap under the time at which it is next due, in place of any entry that it had.
void Scheduler::plan(Slot& slot, Instant now) {
  slot.touched = now;
  slot.stamp = ++last_stamp_;
  const auto due = slot.host.due(now);
  if (due && !slot.in_line) heap_.push({*due, slot.stamp, slot.host.id()});
}

std::optional<Instant> Scheduler::next_due() const {
  return heap_.empty() ? std::nullopt : std::optional(heap_.top().at);
}

std::optional<Permit> Scheduler::acquire(Instant now) {
  while (!heap_.empty() && heap_.top().at <= now) {
    const Entry entry = heap_.top();
    heap_.pop();
    if (auto granted = entry.stamp == 0 ? address_is_due(entry.key, now) : host_is_due(entry, now))
      return granted;
  }
  return std::nullopt;
}

std::optional<Permit> Scheduler::host_is_due(const Entry& entry, Instant now) {
  const auto found = hosts_.find(entry.key);
  if (found == hosts_.end() || found->second.stamp != entry.stamp) return std::nullopt;
  Slot& slot = found->second;
  const auto address = slot.host.address();
  if (gate_.open() || !address) return permit(slot, now);

  if (!lines_.contains(*address)) {
    const Duration wait = gate_.start(*address, now);
    if (wait == Duration()) return permit(slot, now);
    heap_.push({now + wait, 0, *address});
  }
  lines_[*address].push_back(entry.key);
  slot.in_line = true;
  return std::nullopt;
}

std::optional<Permit> Scheduler::address_is_due(uint64_t address, Instant now) {
  if (const Duration wait = gate_.start(address, now); wait != Duration()) {
    heap_.push({now + wait, 0, address});
    return std::nullopt;
  }
  std::deque<HostId>& line = lines_.at(address);
  std::optional<Permit> granted;
  for (; !granted && !line.empty(); line.pop_front()) {
    Slot& slot = hosts_.at(line.front());
    slot.in_line = false;
    granted = permit(slot, now);
  }
  if (line.empty()) {
    lines_.erase(address);
  } else {
    heap_.push({now + gate_.spacing(), 0, address});
  }
  return granted;
}

std::optional<Permit> Scheduler::permit(Slot& slot, Instant now) {
  // The host is asked again, since it may have waited in a line, and its robots.txt may have expired
  // meanwhile.
  auto granted = slot.host.due(now) == now ? slot.host.permit(now, !gate_.open()) : std::nullopt;
  plan(slot, now);
  return granted;
}

void Scheduler::complete(Permit permit, Response response, Instant now) {
  if (response.status != 0) prober_.add_target(permit.host);
  Slot& slot = hosts_.at(permit.host);
  slot.host.complete(std::move(permit), std::move(response), now);
  plan(slot, now);
}

void Scheduler::budget_grew(Instant now) {
  for (auto& [id, slot] : hosts_) {
    if (slot.host.has_jobs()) plan(slot, now);
  }
}

void Scheduler::tidy(Instant now) {
  probe_if_due(now);
  if (now < next_sweep_) return;
  next_sweep_ = now + linger / 2;
  std::erase_if(hosts_, [&](const auto& entry) {
    const Slot& slot = entry.second;
    const auto idle = slot.host.idle_from();
    return idle && *idle <= now && slot.touched + linger <= now && !slot.in_line &&
           !prober_.is_target(entry.first);
  });
}

void Scheduler::probe_if_due(Instant now) {
  prober_.probe_if_due(now, [&](HostId host) {
    Slot& slot = hosts_.at(host);
    if (!slot.host.probe()) return false;
    plan(slot, now);
    return true;
  });
}

HostSurvey Scheduler::survey(Instant now) const {
  HostSurvey survey;
  for (const auto& [id, slot] : hosts_) {
    const HostState& host = slot.host;
    const HostActivity figures = host.figures(now);
    const auto offer = [&](std::vector<HostActivity>& top, auto measure) {
      if (belongs_in(top, figures, measure)) keep_top(top, host.activity(now), measure);
    };
    offer(survey.busiest, &HostActivity::fetched);
    offer(survey.slowest, &HostActivity::mean_ms);
    if (host.idle_from()) continue;
    offer(survey.longest_tails, &HostActivity::tail_seconds);
    ++survey.hosts;
    const Wait wait = host.wait(now);
    ++survey.waits[static_cast<size_t>(wait)];
    if (wait == Wait::recovery || wait == Wait::retry) offer(survey.failing, &HostActivity::queued);
  }
  return survey;
}

}  // namespace weft
