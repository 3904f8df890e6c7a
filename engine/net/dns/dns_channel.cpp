#include "engine/net/dns/dns_channel.hpp"

#include <ares.h>
#include <arpa/nameser.h>
#include <fmt/format.h>

#include <boost/asio/posix/basic_stream_descriptor.hpp>

#include "core/error.hpp"
#include "core/text.hpp"

// Later versions deprecate these calls in favour of ones that 1.18 lacks.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace weft::net {
namespace {

DnsReply to_reply(int status, std::string_view message) {
  if (status == ARES_ENODATA) return {DnsReply::Kind::answer};
  if (status == ARES_ENOTFOUND || status == ARES_EBADNAME) return {DnsReply::Kind::no_such_name};
  // c-ares reports a SERVFAIL or REFUSED from the last server as it does a closed port.
  if (status == ARES_ECONNREFUSED) return {DnsReply::Kind::failure, {}, "the query failed or was refused"};
  if (status == ARES_ETIMEOUT) return {DnsReply::Kind::failure, {}, "the query timed out"};
  if (status != ARES_SUCCESS) return {DnsReply::Kind::failure, {}, ares_strerror(status)};
  auto records = read_address_records(message);
  if (!records) return {DnsReply::Kind::failure, {}, "the answer is malformed"};
  return {DnsReply::Kind::answer, std::move(*records)};
}

}  // namespace

// c-ares owns a query from send() until it calls on_reply().
struct DnsChannel::Query {
  static void on_reply(void* self, int status, int /*timeouts*/, unsigned char* message, int size) {
    std::unique_ptr<Query> query(static_cast<Query*>(self));
    if (status == ARES_EDESTRUCTION) {
      DnsChannel& owner = query->channel;
      owner.interrupted_.push_back(std::move(query));
      return;
    }
    query->done(to_reply(status, {reinterpret_cast<char*>(message), static_cast<size_t>(size)}));
  }

  DnsChannel& channel;
  std::string name;
  RecordType type;
  Search search;
  std::function<void(DnsReply)> done;
};

// A socket that c-ares owns. Asio only waits on it, and must not close it.
struct DnsChannel::Descriptor : asio::posix::basic_stream_descriptor<Executor> {
  struct Direction {
    bool wanted = false;   // c-ares wants to know when the socket is ready.
    bool waiting = false;  // A wait is pending.
  };

  using basic_stream_descriptor::basic_stream_descriptor;
  ~Descriptor() { release(); }

  Direction read;
  Direction write;
};

DnsChannel::DnsChannel(const Executor& executor, const std::vector<std::string>& servers,
                       const SystemDns& system, Duration first_timeout)
    : executor_(executor),
      first_timeout_(first_timeout),
      uses_system_servers_(servers.empty()),
      resolv_conf_(system.resolv_conf),
      system_port_(system.port),
      timer_(executor) {
  [[maybe_unused]] static const int initialised = ares_library_init(ARES_LIB_INIT_ALL);
  resolv_conf_.take_change();
  const int status = open(channel_);
  if (status != ARES_SUCCESS) throw Error(fmt::format("cannot set up DNS: {}", ares_strerror(status)));
  const std::string list = fmt::to_string(fmt::join(servers, ","));
  if (!servers.empty() && ares_set_servers_ports_csv(channel_, list.c_str()) != ARES_SUCCESS) {
    ares_destroy(channel_);
    throw UsageError(
        fmt::format("fetch.dns_servers: expected addresses such as 127.0.0.1:5353, not {}", printable(list)));
  }
}

DnsChannel::~DnsChannel() { ares_destroy(channel_); }

// Makes a c-ares channel, which reads resolv.conf, and returns the status.
int DnsChannel::open(ares_channeldata*& channel) {
  std::string path = resolv_conf_.path();
  ares_options options{};
  options.flags = ARES_FLAG_NOALIASES;
  options.timeout = static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(first_timeout_).count());
  options.tries = 3;
  options.socket_receive_buffer_size = 1 << 20;
  options.resolvconf_path = path.data();
  options.udp_port = options.tcp_port = system_port_;
  options.sock_state_cb_data = this;
  options.sock_state_cb = [](void* self, ares_socket_t descriptor, int read, int write) {
    static_cast<DnsChannel*>(self)->set_interest(descriptor, read != 0, write != 0);
  };
  return ares_init_options(&channel, &options,
                           ARES_OPT_FLAGS | ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES | ARES_OPT_SOCK_RCVBUF |
                               ARES_OPT_RESOLVCONF | ARES_OPT_UDP_PORT | ARES_OPT_TCP_PORT |
                               ARES_OPT_SOCK_STATE_CB);
}

// ares_reinit() does this from c-ares 1.22 on.
uint64_t DnsChannel::refresh() {
  if (!uses_system_servers_ || !resolv_conf_.take_change()) return rereads_;
  ares_channeldata* fresh = nullptr;
  if (open(fresh) != ARES_SUCCESS) return rereads_;
  ares_destroy(std::exchange(channel_, fresh));
  for (std::unique_ptr<Query>& query : std::exchange(interrupted_, {})) send(std::move(query));
  return ++rereads_;
}

void DnsChannel::ask(const std::string& name, RecordType type, std::function<void(DnsReply)> done,
                     Search search) {
  send(std::make_unique<Query>(Query{*this, name, type, search, std::move(done)}));
}

void DnsChannel::send(std::unique_ptr<Query> query) {
  const std::string name = query->name;  // The query may be gone before c-ares returns.
  const int type = static_cast<int>(query->type);
  const auto start = query->search == Search::yes ? ares_search : ares_query;
  start(channel_, name.c_str(), ns_c_in, type, Query::on_reply, query.release());
  set_timer();
}

void DnsChannel::set_interest(int descriptor, bool read, bool write) {
  if (!read && !write) {
    sockets_.erase(descriptor);
    return;
  }
  std::shared_ptr<Descriptor>& socket = sockets_[descriptor];
  if (!socket) socket = std::make_shared<Descriptor>(executor_, descriptor);
  socket->read.wanted = read;
  socket->write.wanted = write;
  watch(descriptor);
}

void DnsChannel::watch(int descriptor) {
  const auto found = sockets_.find(descriptor);
  if (found == sockets_.end()) return;
  const std::shared_ptr<Descriptor>& socket = found->second;
  for (const auto type : {Descriptor::wait_read, Descriptor::wait_write}) {
    Descriptor::Direction& direction = type == Descriptor::wait_read ? socket->read : socket->write;
    if (!direction.wanted || std::exchange(direction.waiting, true)) continue;
    socket->async_wait(type, [this, weak = std::weak_ptr(socket), &direction, descriptor, type](error_code) {
      if (weak.expired()) return;  // c-ares has closed the socket.
      direction.waiting = false;
      if (type == Descriptor::wait_read) return process(descriptor, ARES_SOCKET_BAD);
      process(ARES_SOCKET_BAD, descriptor);
    });
  }
}

void DnsChannel::process(int readable, int writable) {
  // Answers that came while the loop was busy are read before any query is timed out.
  if (readable == ARES_SOCKET_BAD && !sockets_.empty()) readable = sockets_.begin()->first;
  ares_process_fd(channel_, readable, writable);
  watch(readable);
  watch(writable);
  set_timer();
}

// c-ares has to be called now and then to notice time-outs. ares_timeout() walks every open query, so instead
// of calling it for each packet, the timer ticks eight times in each time-out while any query is open.
void DnsChannel::set_timer() {
  timeval wait{};
  if (timer_set_ || ares_timeout(channel_, nullptr, &wait) == nullptr) return;
  timer_set_ = true;
  timer_.expires_after(first_timeout_ / 8);
  timer_.async_wait([this](error_code) {
    timer_set_ = false;
    refresh();
    process(ARES_SOCKET_BAD, ARES_SOCKET_BAD);
  });
}

}  // namespace weft::net
