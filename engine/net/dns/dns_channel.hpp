#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "engine/net/async.hpp"
#include "engine/net/dns/dns_message.hpp"
#include "engine/net/dns/system_dns.hpp"

struct ares_channeldata;

namespace weft::net {

enum class RecordType : uint8_t { a = 1, ns = 2, aaaa = 28 };

// Whether a name is also tried under the search domains of resolv.conf.
enum class Search : bool { no, yes };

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
  DnsChannel(const Executor& executor, const std::vector<std::string>& servers, const SystemDns& system,
             Duration first_timeout);
  DnsChannel(const DnsChannel&) = delete;
  ~DnsChannel();

  // `done` may run before this returns. It never runs once the channel is being destroyed.
  void ask(const std::string& name, RecordType type, std::function<void(DnsReply)> done,
           Search search = Search::no);

  // If the system's servers are in use and resolv.conf has changed, this reads it again, and sends the open
  // queries to the servers that it now names. It also happens by itself while a query is open. Returns how
  // many times the file has been read again so far. Do not call it from a query's callback.
  uint64_t refresh();

 private:
  struct Descriptor;
  struct Query;

  int open(ares_channeldata*& channel);
  void send(std::unique_ptr<Query> query);
  void set_interest(int descriptor, bool read, bool write);
  void watch(int descriptor);
  void process(int readable, int writable);
  void set_timer();

  Executor executor_;
  Duration first_timeout_;
  bool uses_system_servers_;
  WatchedFile resolv_conf_;
  uint16_t system_port_;
  uint64_t rereads_ = 0;
  ares_channeldata* channel_ = nullptr;
  std::vector<std::unique_ptr<Query>> interrupted_;  // Those that were open when `channel_` was destroyed.
  std::map<int, std::shared_ptr<Descriptor>> sockets_;
  Timer timer_;
  bool timer_set_ = false;
};

}  // namespace weft::net
