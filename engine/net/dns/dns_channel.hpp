#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "engine/net/async.hpp"
#include "engine/net/dns/dns_message.hpp"

struct ares_channeldata;

namespace weft::net {

enum class RecordType : uint8_t { a = 1, ns = 2, aaaa = 28 };

struct DnsReply {
  enum class Kind : uint8_t { answer, no_such_name, failure };

  Kind kind = Kind::failure;
  AddressRecords records;  // An answer may hold none.
  std::string error;
};

// Runs c-ares on an event loop. It sends single queries, retransmits them, and uses TCP for long answers.
class DnsChannel {
 public:
  // If `servers` is empty, the system's are used. A query goes to each server up to three times, and the wait
  // for an answer starts at `first_timeout` and doubles. Throws UsageError if a server is not an IP address.
  DnsChannel(const Executor& executor, const std::vector<std::string>& servers, Duration first_timeout);
  DnsChannel(const DnsChannel&) = delete;
  ~DnsChannel();

  // `done` may run before this returns. It never runs once the channel is being destroyed.
  void ask(const std::string& name, RecordType type, std::function<void(DnsReply)> done);

  // The addresses that /etc/hosts lists for `name`.
  std::vector<Address> from_hosts_file(const std::string& name);

 private:
  struct Descriptor;

  void set_interest(int descriptor, bool read, bool write);
  void watch(int descriptor);
  void process(int readable, int writable);
  void set_timer();

  Executor executor_;
  Duration first_timeout_;
  ares_channeldata* channel_ = nullptr;
  std::map<int, std::shared_ptr<Descriptor>> sockets_;
  Timer timer_;
  bool timer_set_ = false;
};

}  // namespace weft::net
