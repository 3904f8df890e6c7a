#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "engine/net/dns/dns_message.hpp"
#include "engine/net/reactor.hpp"

struct ares_channeldata;

namespace weft::net {

enum class RecordType : uint8_t { a = 1, ns = 2, aaaa = 28 };

struct DnsReply {
  enum class Kind : uint8_t { answer, no_such_name, failure };

  Kind kind = Kind::failure;
  AddressRecords records;  // An answer may hold none.
  std::string error;
};

// c-ares on an event loop: single questions, with retransmission and TCP for long answers.
class DnsChannel {
 public:
  // With no `servers`, the system's. A question goes to each up to three times, and the wait for an answer
  // starts at `first_timeout` and doubles. Throws UsageError for a server that is no address.
  DnsChannel(EventLoop& loop, const std::vector<std::string>& servers, Duration first_timeout);
  DnsChannel(const DnsChannel&) = delete;
  ~DnsChannel();

  // `done` may run before this returns. It never runs once the channel is being destroyed.
  void ask(const std::string& name, RecordType type, std::function<void(DnsReply)> done);

  // What /etc/hosts says.
  std::vector<Address> from_hosts_file(const std::string& name);

 private:
  struct Socket;

  void set_interest(int descriptor, bool read, bool write);
  void watch(int descriptor);
  void process(int readable, int writable);
  void set_timer();

  EventLoop& loop_;
  Duration first_timeout_;
  ares_channeldata* channel_ = nullptr;
  std::map<int, std::unique_ptr<Socket>> sockets_;
  Timer timer_;
};

}  // namespace weft::net
