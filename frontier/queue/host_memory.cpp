#include "frontier/queue/host_memory.hpp"

#include "store/io/tagged_fields.hpp"

namespace weft::host_memory {
namespace {

constexpr size_t most_origins = 8;
constexpr uint64_t references_tag = 1;
constexpr uint64_t login_ended_at_tag = 2;

void save(Transaction& txn, HostId host, const HostMemory& memory) {
  Buffer out;
  wire::put_time(out, memory.rest.from);
  wire::put_time(out, memory.rest.until);
  for (const CachedRobots& robots : memory.robots) {
    wire::put_text(out, robots.origin);
    wire::put_text(out, robots.rules);
    wire::put_time(out, robots.fetched_at);
  }
  if (!memory.references.empty() || !memory.login_ended_at.empty()) {
    Buffer list;
    for (const Reference& reference : memory.references) {
      wire::put_text(list, reference.url);
      wire::put_number(list, static_cast<uint64_t>(reference.proof));
    }
    wire::put_text(out, "");
    wire::TaggedWriter fields(out);
    fields.text(references_tag, list.view());
    fields.text(login_ended_at_tag, memory.login_ended_at);
  }
  txn.put(Table::hosts, wire::key(host), out.view());
}

}  // namespace

HostMemory load(const Transaction& txn, HostId host) {
  const auto stored = txn.get(Table::hosts, wire::key(host));
  if (!stored) return {};
  wire::Reader in(*stored);
  HostMemory memory{{in.time(), in.time()}};
  while (!in.done()) {
    const std::string_view origin = in.text();
    if (origin.empty()) break;  // An empty origin ends the list, and tagged fields follow it.
    memory.robots.push_back({std::string(origin), std::string(in.text()), in.time()});
  }
  const wire::TaggedFields fields(in);
  memory.login_ended_at = fields.text(login_ended_at_tag);
  for (wire::Reader list(fields.text(references_tag)); !list.done();) {
    memory.references.push_back(
        {std::string(list.text()), list.below<Proof>(static_cast<uint64_t>(Proof::login) + 1)});
  }
  return memory;
}

void remember(Transaction& txn, const notice::Pause& pause) {
  HostMemory memory = load(txn, pause.host);
  if (pause.rest.until >= memory.rest.until) {
    memory.rest = pause.rest;
  } else {
    // The stored rest seems to end later, but the clock may have been set back since. It is made as long as
    // the new one, so that both are kept either way.
    memory.rest.from = std::min(memory.rest.from, memory.rest.until - (pause.rest.until - pause.rest.from));
  }
  save(txn, pause.host, memory);
}

void remember(Transaction& txn, const CachedRobots& robots) {
  const HostId host = host_id(UrlView(robots.origin).host());
  HostMemory memory = load(txn, host);
  std::erase_if(memory.robots, [&](const CachedRobots& old) { return old.origin == robots.origin; });
  if (memory.robots.size() == most_origins) memory.robots.erase(memory.robots.begin());
  memory.robots.push_back(robots);
  save(txn, host, memory);
}

void remember(Transaction& txn, const Reference& reference) {
  const UrlView url(reference.url);
  const HostId host = host_id(url.host());
  HostMemory memory = load(txn, host);
  std::erase_if(memory.references,
                [&](const Reference& old) { return UrlView(old.url).origin() == url.origin(); });
  if (memory.references.size() == most_origins) memory.references.erase(memory.references.begin());
  memory.references.push_back(reference);
  save(txn, host, memory);
}

void remember(Transaction& txn, const notice::LoginLost& lost) {
  HostMemory memory = load(txn, host_id(lost.host));
  memory.login_ended_at = lost.ended_at;
  save(txn, host_id(lost.host), memory);
}

}  // namespace weft::host_memory
