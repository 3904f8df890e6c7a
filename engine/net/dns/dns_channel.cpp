#include "engine/net/dns/dns_channel.hpp"

#include <ares.h>
#include <arpa/nameser.h>
#include <fmt/format.h>
#include <netdb.h>

#include "core/error.hpp"
#include "core/text.hpp"

// Later versions deprecate these calls in favour of ones that 1.18 lacks.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace weft::net {
namespace {

using Callback = std::function<void(DnsReply)>;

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

void on_reply(void* callback, int status, int /*timeouts*/, unsigned char* message, int size) {
  const std::unique_ptr<Callback> done(static_cast<Callback*>(callback));
  if (status == ARES_EDESTRUCTION) return;
  (*done)(to_reply(status, {reinterpret_cast<char*>(message), static_cast<size_t>(size)}));
}

}  // namespace

struct DnsChannel::Socket {
  Socket(EventLoop& loop, int descriptor) : watch(loop, descriptor) {}

  Watch watch;
  bool read = false;
  bool write = false;
};

DnsChannel::DnsChannel(EventLoop& loop, const std::vector<std::string>& servers, Duration first_timeout)
    : loop_(loop),
      first_timeout_(first_timeout),
      timer_(loop, [this] { process(ARES_SOCKET_BAD, ARES_SOCKET_BAD); }) {
  [[maybe_unused]] static const int initialised = ares_library_init(ARES_LIB_INIT_ALL);
  ares_options options{};
  options.flags = ARES_FLAG_NOSEARCH | ARES_FLAG_NOALIASES;
  options.timeout = static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(first_timeout).count());
  options.tries = 3;
  options.socket_receive_buffer_size = 1 << 20;
  options.sock_state_cb_data = this;
  options.sock_state_cb = [](void* self, ares_socket_t descriptor, int read, int write) {
    static_cast<DnsChannel*>(self)->set_interest(descriptor, read != 0, write != 0);
  };
  const int status = ares_init_options(
      &channel_, &options,
      ARES_OPT_FLAGS | ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES | ARES_OPT_SOCK_RCVBUF | ARES_OPT_SOCK_STATE_CB);
  if (status != ARES_SUCCESS) throw Error(fmt::format("cannot set up DNS: {}", ares_strerror(status)));
  const std::string list = fmt::to_string(fmt::join(servers, ","));
  if (!servers.empty() && ares_set_servers_ports_csv(channel_, list.c_str()) != ARES_SUCCESS) {
    ares_destroy(channel_);
    throw UsageError(
        fmt::format("fetch.dns_servers: expected addresses such as 127.0.0.1:5353, not {}", printable(list)));
  }
}

DnsChannel::~DnsChannel() { ares_destroy(channel_); }

void DnsChannel::ask(const std::string& name, RecordType type, Callback done) {
  ares_query(channel_, name.c_str(), ns_c_in, static_cast<int>(type), on_reply,
             new Callback(std::move(done)));
  if (!timer_.is_set()) set_timer();
}

std::vector<Address> DnsChannel::from_hosts_file(const std::string& name) {
  std::vector<Address> addresses;
  for (const int family : {AF_INET, AF_INET6}) {
    hostent* entry = nullptr;
    if (ares_gethostbyname_file(channel_, name.c_str(), family, &entry) != ARES_SUCCESS) continue;
    for (char** bytes = entry->h_addr_list; *bytes != nullptr; ++bytes) {
      addresses.push_back(address_from_bytes({*bytes, static_cast<size_t>(entry->h_length)}));
    }
    ares_free_hostent(entry);
  }
  return addresses;
}

void DnsChannel::set_interest(int descriptor, bool read, bool write) {
  if (!read && !write) {
    sockets_.erase(descriptor);
    return;
  }
  std::unique_ptr<Socket>& socket = sockets_[descriptor];
  if (!socket) socket = std::make_unique<Socket>(loop_, descriptor);
  socket->read = read;
  socket->write = write;
  watch(descriptor);
}

void DnsChannel::watch(int descriptor) {
  const auto found = sockets_.find(descriptor);
  if (found == sockets_.end()) return;
  Socket& socket = *found->second;
  if (socket.read)
    socket.watch.when(Ready::to_read, [this, descriptor] { process(descriptor, ARES_SOCKET_BAD); });
  if (socket.write)
    socket.watch.when(Ready::to_write, [this, descriptor] { process(ARES_SOCKET_BAD, descriptor); });
}

void DnsChannel::process(int readable, int writable) {
  // Answers that came while the loop was busy are read before any question is timed out.
  if (readable == ARES_SOCKET_BAD && !sockets_.empty()) readable = sockets_.begin()->first;
  ares_process_fd(channel_, readable, writable);
  watch(readable);
  watch(writable);
  if (!timer_.is_set()) set_timer();
}

// ares_timeout() walks every open question, so it is asked a few times a timeout and not for each packet.
void DnsChannel::set_timer() {
  timeval wait{};
  if (ares_timeout(channel_, nullptr, &wait) != nullptr) timer_.set(Clock::now() + first_timeout_ / 8);
}

}  // namespace weft::net
