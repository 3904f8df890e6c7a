#include "engine/net/dns/resolver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/domain.hpp"

namespace weft::net {
namespace {

using namespace std::chrono_literals;
using Kind = DnsReply::Kind;

constexpr size_t max_addresses_per_family = 4;
constexpr std::chrono::seconds min_ttl = 1s;
constexpr std::chrono::seconds max_ttl = 1h;
constexpr std::chrono::seconds negative_ttl = 1min;
constexpr Duration wait_for_ipv6 = 50ms;  // RFC 8305 3

std::vector<Address> without_asking(std::string_view host) {
  if (const auto literal = Address::parse(host)) return {*literal};
  if (host.ends_with('.')) host.remove_suffix(1);
  if (!is_within(host, "localhost")) return {};  // RFC 6761 6.3
  Address ipv6;
  ipv6.bytes.back() = 1;
  return {address_from_bytes({"\x7F\0\0\1", 4}), ipv6};
}

}  // namespace

struct Resolver::Lookup {
  struct Family {
    bool has_addresses() const { return !reply.records.addresses.empty(); }
    bool is(Kind kind) const { return replied && reply.kind == kind; }

    bool replied = false;
    DnsReply reply;
  };

  // When to stop waiting for the reply that is missing. IPv6 alone gets longer, as it may be unreachable.
  Instant give_up_at(Duration patience) const {
    if (ipv4.replied && ipv6.replied) return Instant::min();
    if (ipv4.has_addresses()) return first_reply_at + wait_for_ipv6;
    if (ipv6.has_addresses() || ipv4.is(Kind::no_such_name)) return first_reply_at + patience;
    return Instant::max();
  }

  HostAddresses conclusion() const {
    HostAddresses found;
    for (size_t i = 0; i < max_addresses_per_family; ++i) {
      for (const Family* family : {&ipv4, &ipv6}) {
        const std::vector<Address>& addresses = family->reply.records.addresses;
        if (i < addresses.size()) found.addresses.push_back(addresses[i]);
      }
    }
    if (found.addresses.empty()) found.fault = fault();
    return found;
  }

  Fault fault() const {
    if (ipv4.is(Kind::no_such_name))
      return {Failure::no_such_host, fmt::format("{} was not found in DNS", host)};
    for (const Family* family : {&ipv4, &ipv6}) {
      if (family->is(Kind::failure)) {
        return {Failure::dns_failed, fmt::format("cannot resolve {}: {}", host, family->reply.error)};
      }
    }
    return {Failure::no_such_host, fmt::format("{} has no address in DNS", host)};
  }

  std::string host;
  Family ipv4;
  Family ipv6;
  Instant first_reply_at = Instant::max();
  WaitList replies;
  bool finished = false;
  HostAddresses result;
  WaitList askers;
};

struct Resolver::Control {
  int open_questions = 0;
  bool answered = false;
  Instant give_up_at;
  WaitList askers;
};

Resolver::Resolver(EventLoop& loop, const FetchSettings& settings)
    : loop_(loop),
      first_timeout_(std::clamp<Duration>(settings.timeout / 10, 20ms, 1500ms)),
      use_hosts_file_(settings.dns_servers.empty()),
      channel_(loop, settings.dns_servers, first_timeout_),
      tasks_(loop) {}

Task<HostAddresses> Resolver::resolve(std::string host) {
  if (const Cached* cached = cache_.find(host); cached != nullptr && Clock::now() < cached->expires) {
    co_return cached->result;
  }
  HostAddresses known;
  known.addresses = without_asking(host);
  if (known.addresses.empty() && use_hosts_file_) known.addresses = channel_.from_hosts_file(host);
  if (!known.addresses.empty()) co_return known;

  std::shared_ptr<Lookup> lookup = lookups_[host];
  if (!lookup) {
    lookup = lookups_[host] = std::make_shared<Lookup>();
    lookup->host = host;
    tasks_.spawn(run(lookup));
  }
  Sleeper sleeper(loop_);
  while (!lookup->finished) co_await lookup->askers.wait(sleeper);
  co_return lookup->result;
}

Task<> Resolver::run(std::shared_ptr<Lookup> lookup) {
  Sleeper sleeper(loop_);
  while (fresh_lookups_ >= max_fresh_lookups) co_await turn_.wait(sleeper);
  ++fresh_lookups_;
  ask(lookup, RecordType::a);
  ask(lookup, RecordType::aaaa);
  // A name that is slow to resolve gives up its place, so that dead domains never hold up live ones.
  co_await await_replies(*lookup, Clock::now() + first_timeout_ / 3);
  --fresh_lookups_;
  turn_.wake_one();
  co_await await_replies(*lookup, Instant::max());

  lookup->result = lookup->conclusion();
  if (lookup->result.fault.failure == Failure::dns_failed) {
    const bool resolver_is_up = co_await answers_control_question();
    if (!resolver_is_up) {
      lookup->result.fault.failure = Failure::resolver_down;
      lookup->result.fault.error += "; the DNS server answers nothing else either";
    }
  }
  remember(*lookup);
  lookup->finished = true;
  lookup->askers.wake_all();
  lookups_.erase(lookup->host);
}

void Resolver::ask(const std::shared_ptr<Lookup>& lookup, RecordType type) {
  channel_.ask(lookup->host, type, [this, lookup, type](DnsReply reply) {
    Lookup::Family& family = type == RecordType::a ? lookup->ipv4 : lookup->ipv6;
    family = {true, std::move(reply)};
    lookup->first_reply_at = std::min(lookup->first_reply_at, Clock::now());
    lookup->replies.wake_all();
    if (lookup->finished && family.has_addresses()) remember(*lookup);
  });
}

Task<> Resolver::await_replies(Lookup& lookup, Instant limit) {
  Sleeper sleeper(loop_);
  while (true) {
    const Instant until = std::min(limit, lookup.give_up_at(first_timeout_));
    if (Clock::now() >= until) co_return;
    co_await lookup.replies.wait(sleeper, until);
  }
}

// Asks for the root's name servers and for the last name that resolved. Any answer will do, even "not found".
Task<bool> Resolver::answers_control_question() {
  if (!control_ || control_->answered || control_->open_questions == 0 ||
      Clock::now() >= control_->give_up_at) {
    control_ = std::make_shared<Control>();
    control_->open_questions = last_resolved_.empty() ? 1 : 2;
    control_->give_up_at = Clock::now() + 3 * first_timeout_;
    const auto note = [control = control_](const DnsReply& reply) {
      --control->open_questions;
      control->answered |= reply.kind != Kind::failure;
      control->askers.wake_all();
    };
    channel_.ask(".", RecordType::ns, note);
    if (!last_resolved_.empty()) channel_.ask(last_resolved_, RecordType::a, note);
  }
  const std::shared_ptr<Control> control = control_;
  Sleeper sleeper(loop_);
  while (!control->answered && control->open_questions > 0 && Clock::now() < control->give_up_at) {
    co_await control->askers.wait(sleeper, control->give_up_at);
  }
  co_return control->answered;
}

void Resolver::remember(const Lookup& lookup) {
  HostAddresses result = lookup.conclusion();
  if (result.fault.failure == Failure::dns_failed) return;
  std::chrono::seconds ttl = negative_ttl;
  if (!result.fault) {
    last_resolved_ = lookup.host;
    ttl =
        std::clamp(std::min(lookup.ipv4.reply.records.ttl, lookup.ipv6.reply.records.ttl), min_ttl, max_ttl);
    if (!lookup.ipv4.is(Kind::answer))
      ttl = min_ttl;  // The IPv4 addresses may only have been lost on the way.
  }
  cache_[lookup.host] = {std::move(result), Clock::now() + ttl};
}

}  // namespace weft::net
