#include "engine/net/dns/resolver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/domain.hpp"
#include "core/failure_words.hpp"

namespace weft::net {
namespace {

using namespace std::chrono_literals;
using Kind = DnsReply::Kind;

constexpr std::chrono::seconds min_ttl = 1s;
constexpr std::chrono::seconds max_ttl = 1h;
constexpr Duration wait_for_ipv6 = 50ms;  // RFC 8305 3
constexpr size_t slots_for_new_names = 48;
constexpr size_t slots_for_known_names = 32;
constexpr Duration longest_in_slot = 200ms;

std::vector<Address> addresses_without_query(std::string_view host) {
  if (const auto literal = Address::parse(host)) return {*literal};
  if (host.ends_with('.')) host.remove_suffix(1);
  if (!is_within(host, "localhost")) return {};  // RFC 6761 6.3
  Address ipv6;
  ipv6.bytes.back() = 1;
  return {address_from_bytes({"\x7F\0\0\1", 4}), ipv6};
}

std::string cache_key(const std::string& host, Search search) {
  return search == Search::yes ? host + " searched" : host;
}

}  // namespace

// The A and AAAA queries for one name, and the requests that wait for their result.
struct Resolver::Lookup {
  Lookup(const Executor& executor, std::string name, Search how)
      : host(std::move(name)), search(how), reply_came(executor), result_ready(executor, Instant::max()) {}

  struct Family {
    bool has_addresses() const { return !reply.records.addresses.empty(); }
    bool is(Kind kind) const { return replied && reply.kind == kind; }

    bool replied = false;
    DnsReply reply;
  };

  // When to stop waiting for the second reply. With IPv4 addresses in hand the wait is short. With only IPv6
  // addresses it is `patience`, because this machine may have no IPv6 route.
  Instant give_up_at(Duration patience) const {
    if (ipv4.replied && ipv6.replied) return Instant::min();
    if (ipv4.has_addresses()) return first_reply_at + wait_for_ipv6;
    if (ipv6.has_addresses() || ipv4.is(Kind::no_such_name)) return first_reply_at + patience;
    return Instant::max();
  }

  HostAddresses conclusion() const {
    HostAddresses found;
    const size_t most = std::max(ipv4.reply.records.addresses.size(), ipv6.reply.records.addresses.size());
    for (size_t i = 0; i < most; ++i) {
      std::vector<Address>& list = i < max_addresses_per_family ? found.addresses : found.surplus;
      for (const Family* family : {&ipv4, &ipv6}) {
        const std::vector<Address>& addresses = family->reply.records.addresses;
        if (i < addresses.size()) list.push_back(addresses[i]);
      }
    }
    if (found.addresses.empty()) found.fault = fault();
    if (!ipv4.replied || !ipv6.replied) found.late = late;
    return found;
  }

  Fault fault() const {
    if (ipv4.is(Kind::no_such_name))
      return {Failure::no_such_host, fmt::format("{} was not found in DNS", host)};
    for (const Family* family : {&ipv4, &ipv6}) {
      if (family->is(Kind::failure)) {
        return {Failure::dns_failed,
                fmt::format("{} {}: {}", failure_words::cannot_resolve, host, family->reply.error)};
      }
    }
    return {Failure::no_such_host, fmt::format("{} has no address in DNS", host)};
  }

  std::string host;
  Search search;
  Family ipv4;
  Family ipv6;
  Instant first_reply_at = Instant::max();
  Timer reply_came;
  bool finished = false;
  HostAddresses result;
  std::shared_ptr<LateAnswer> late;
  Timer result_ready;
};

Resolver::Resolver(const Executor& executor, const FetchSettings& settings, SystemDns& system)
    : executor_(executor),
      first_timeout_(std::clamp<Duration>(settings.timeout / 10, 20ms, 1500ms)),
      hosts_file_(settings.dns_servers.empty() ? &system.hosts : nullptr),
      channel_(executor, settings.dns_servers, system, first_timeout_),
      for_new_names_{slots_for_new_names, Timer(executor, Instant::max())},
      for_known_names_{slots_for_known_names, Timer(executor, Instant::max())},
      probe_(executor, channel_, 3 * first_timeout_) {}

Awaitable<HostAddresses> Resolver::search(std::string host) {
  HostAddresses found = co_await look_up(host, Search::yes);
  // c-ares 1.18 gives up without trying the name as it is if a search domain fails, or if it is ".".
  if (found.fault && found.fault.failure != Failure::resolver_down)
    found = co_await look_up(host, Search::no);
  co_return found;
}

Awaitable<HostAddresses> Resolver::look_up(std::string host, Search search) {
  HostAddresses known;
  known.addresses = addresses_without_query(host);
  if (known.addresses.empty() && hosts_file_ != nullptr) known.addresses = hosts_file_->find(host);
  if (!known.addresses.empty()) co_return known;

  // Other servers may give other answers, as when a VPN comes up.
  const uint64_t rereads = channel_.refresh();
  if (std::exchange(cached_rereads_, rereads) != rereads) cache_.clear();
  const std::string key = cache_key(host, search);
  const Cached* cached = cache_.find(key);
  if (cached != nullptr && Clock::now() < cached->expires) co_return cached->result;

  std::shared_ptr<Lookup> lookup = lookups_[key];
  if (!lookup) {
    lookup = lookups_[key] = std::make_shared<Lookup>(executor_, host, search);
    spawn(executor_,
          run(lookup, cached != nullptr && !cached->result.fault ? for_known_names_ : for_new_names_));
  }
  while (!lookup->finished) co_await lookup->result_ready.async_wait(use_nothrow_awaitable);
  co_return lookup->result;
}

Awaitable<> Resolver::run(std::shared_ptr<Lookup> lookup, Slots& slots) {
  while (slots.free == 0) co_await slots.freed.async_wait(use_nothrow_awaitable);
  --slots.free;
  const Instant started = Clock::now();
  ask(lookup, RecordType::a);
  ask(lookup, RecordType::aaaa);
  // A name that is slow to resolve gives up its slot, so that dead domains never hold up live ones.
  co_await await_replies(*lookup, started + std::min(first_timeout_ / 3, longest_in_slot));
  ++slots.free;
  slots.freed.cancel_one();
  co_await await_replies(*lookup, Instant::max());

  if (!lookup->ipv4.replied || !lookup->ipv6.replied) lookup->late = std::make_shared<LateAnswer>(executor_);
  lookup->result = lookup->conclusion();
  if (lookup->result.fault.failure == Failure::dns_failed) {
    const std::optional<std::string> trouble = co_await probe_.diagnose(lookup->host, started);
    if (trouble) {
      lookup->result.fault.failure = Failure::resolver_down;
      lookup->result.fault.error += "; " + *trouble;
    }
  }
  remember(*lookup);
  lookup->finished = true;
  lookup->result_ready.cancel();
  lookups_.erase(cache_key(lookup->host, lookup->search));
}

void Resolver::ask(const std::shared_ptr<Lookup>& lookup, RecordType type) {
  const auto note_reply = [this, lookup, type](DnsReply reply) {
    Lookup::Family& family = type == RecordType::a ? lookup->ipv4 : lookup->ipv6;
    family = {true, std::move(reply)};
    lookup->first_reply_at = std::min(lookup->first_reply_at, Clock::now());
    lookup->reply_came.cancel();
    if (lookup->late) lookup->late->deliver(family.reply.records.addresses);
    if (lookup->finished && family.has_addresses()) remember(*lookup);
  };
  channel_.ask(lookup->host, type, note_reply, lookup->search);
}

Awaitable<> Resolver::await_replies(Lookup& lookup, Instant limit) {
  while (true) {
    const Instant until = std::min(limit, lookup.give_up_at(first_timeout_));
    if (Clock::now() >= until) co_return;
    lookup.reply_came.expires_at(until);
    co_await lookup.reply_came.async_wait(use_nothrow_awaitable);
  }
}

void Resolver::remember(const Lookup& lookup) {
  HostAddresses result = lookup.conclusion();
  if (result.fault.failure == Failure::dns_failed) return;
  // A missing name is soon asked for again, since a resolver that is cut off may call every name missing.
  std::chrono::seconds ttl = min_ttl;
  if (!result.fault) {
    if (lookup.search == Search::no) probe_.note_resolved(lookup.host);
    ttl =
        std::clamp(std::min(lookup.ipv4.reply.records.ttl, lookup.ipv6.reply.records.ttl), min_ttl, max_ttl);
    // The reply to the A query may just have been lost, so a result without it is soon looked up again.
    if (!lookup.ipv4.is(Kind::answer)) ttl = min_ttl;
  }
  cache_[cache_key(lookup.host, lookup.search)] = {std::move(result), Clock::now() + ttl};
}

}  // namespace weft::net
