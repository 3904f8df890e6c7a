#include "engine/net/proxy/tunnel.hpp"

#include <fmt/core.h>

#include <array>

#include "core/ascii.hpp"
#include "engine/net/http/head_repair.hpp"
#include "engine/net/http/response_head.hpp"
#include "engine/net/proxy/forwarding.hpp"

namespace weft::net {
namespace {

using namespace std::string_literals;

constexpr size_t max_reply_bytes = 16 << 10;

// Returns the full length of a reply from the part that has arrived, or npos if more is needed to tell.
using Measure = size_t (*)(std::string_view);

size_t http_reply_size(std::string_view reply) {
  return find_status_line(reply) == npos ? 0 : find_head_end(reply, 0);
}

size_t socks_choice_size(std::string_view /*reply*/) { return 2; }

// RFC 1928 6
size_t socks_reply_size(std::string_view reply) {
  if (reply.size() >= 2 && reply[1] != 0) return 2;
  if (reply.size() < 5) return npos;
  if (reply[3] == 3) return 7 + static_cast<uint8_t>(reply[4]);
  return reply[3] == 1 ? 10 : 22;
}

std::string with_length(std::string_view text) { return static_cast<char>(text.size()) + std::string(text); }

// RFC 1928 4
std::string socks_request(const std::string& host, uint16_t port) {
  std::string request = "\5\1\0"s;
  if (const auto address = Address::parse(host)) {
    request += address->is_v4() ? '\1' : '\4';
    request.append(address->bytes.begin() + (address->is_v4() ? 12 : 0), address->bytes.end());
  } else {
    request += '\3' + with_length(host);
  }
  return request + static_cast<char>(port >> 8) + static_cast<char>(port);
}

std::string_view socks_reason(uint8_t code) {
  constexpr std::array<std::string_view, 6> reasons = {"general failure",     "not allowed by its rules",
                                                       "network unreachable", "host unreachable",
                                                       "connection refused",  "timed out"};
  return code >= 1 && code <= reasons.size() ? reasons[code - 1] : "not supported";
}

class Negotiation {
 public:
  Negotiation(Stream& stream, const Proxy& proxy, Instant deadline)
      : stream_(stream), proxy_(proxy), deadline_(deadline) {}

  Awaitable<Fault> by_http(std::string host, uint16_t port) {
    std::string request = fmt::format("CONNECT {0}:{1} HTTP/1.1\r\nHost: {0}:{1}\r\n", host, port);
    if (proxy_.has_credentials()) request += "Proxy-Authorization: " + proxy_.authorization() + "\r\n";
    request += "\r\n";
    Fault fault = co_await ask(request, http_reply_size);
    if (fault) co_return fault;
    const size_t start = find_status_line(reply_);
    if (start == npos) co_return Fault{Failure::proxy_down, "the proxy does not speak HTTP"};
    Response ignored;
    const uint16_t status = parse_response_head(std::string_view(reply_).substr(start), ignored).status;
    if (status == 407 || status == 401) co_return bad_credentials();
    if (status / 100 == 2) co_return Fault();
    forbidden_ = forbids_tunnel(status);
    co_return Fault{Failure::proxy_refused,
                    fmt::format("the proxy answered {} to CONNECT {}:{}", status, host, port)};
  }

  Awaitable<Fault> by_socks(std::string host, uint16_t port) {
    if (host.size() > 255) co_return Fault{Failure::no_such_host, "the host name is too long"};
    Fault fault = co_await greet_socks();
    if (fault) co_return fault;
    const std::string request = socks_request(host, port);
    fault = co_await ask(request, socks_reply_size);
    if (fault || reply_[1] == 0) co_return fault;
    co_return Fault{Failure::proxy_refused, fmt::format("the proxy did not connect to {}:{}: {}", host, port,
                                                        socks_reason(reply_[1]))};
  }

  bool forbidden() const { return forbidden_; }

 private:
  // RFC 1928 3 and RFC 1929
  Awaitable<Fault> greet_socks() {
    const std::string greeting = proxy_.has_credentials() ? "\5\2\0\2"s : "\5\1\0"s;
    Fault fault = co_await ask(greeting, socks_choice_size);
    if (fault) co_return fault;
    if (reply_[0] != 5) co_return Fault{Failure::proxy_down, "the proxy does not speak SOCKS5"};
    if (reply_[1] == 2 && proxy_.has_credentials()) {
      const std::string login = '\1' + with_length(proxy_.user) + with_length(proxy_.password);
      fault = co_await ask(login, socks_choice_size);
      if (fault) co_return fault;
    }
    co_return reply_[1] == 0 ? Fault() : bad_credentials();
  }

  // Sends `request` and reads the proxy's reply into `reply_`. This cannot read too far into the tunnel,
  // because in both HTTP and TLS the server sends nothing until the client has.
  Awaitable<Fault> ask(std::string_view request, Measure measure) {
    reply_.clear();
    IoResult io = co_await stream_.write_all(request, deadline_);
    while (io.ok() && reply_.size() < std::min(measure(reply_), max_reply_bytes)) {
      std::array<char, 512> piece;
      io = stream_.read_some(piece);
      reply_.append(piece.data(), io.bytes);
      if (!io.blocked()) continue;
      const bool in_time = co_await stream_.wait(io, deadline_);
      if (in_time) io = IoResult();
    }
    if (io.blocked()) co_return Fault{Failure::connect_timeout, "the proxy did not open a tunnel in time"};
    if (reply_.size() < measure(reply_))
      co_return Fault{Failure::proxy_refused, "the proxy gave no whole answer"};
    co_return Fault();
  }

  Stream& stream_;
  const Proxy& proxy_;
  Instant deadline_;
  std::string reply_;
  bool forbidden_ = false;
};

}  // namespace

Awaitable<TunnelResult> open_tunnel(Stream& stream, const Proxy& proxy, std::string host, uint16_t port,
                                    Instant deadline) {
  Negotiation negotiation(stream, proxy, deadline);
  Awaitable<Fault> negotiating =
      proxy.kind == Proxy::Kind::http ? negotiation.by_http(host, port) : negotiation.by_socks(host, port);
  Fault fault = co_await std::move(negotiating);
  co_return TunnelResult{std::move(fault), negotiation.forbidden()};
}

}  // namespace weft::net
