#include "tests/support/exchange.hpp"

#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

#include "core/ascii.hpp"

namespace weft::test {
namespace {

void parse_head(std::string_view head, LoggedRequest& request) {
  std::string_view line = ascii::trim(ascii::take_field(head, '\n'));
  request.method = ascii::take_field(line, ' ');
  request.target = ascii::take_field(line, ' ');
  request.version = line;
  request.headers.clear();
  while (!head.empty()) {
    line = ascii::take_field(head, '\n');
    const std::string_view name = ascii::take_field(line, ':');
    request.headers.emplace_back(name, ascii::trim(line));
  }
  const std::string host = request.header("Host").value_or("");
  request.host = host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
}

}  // namespace

bool Exchange::read_more() {
  std::array<char, 4096> bytes{};
  const ssize_t count = tls_ != nullptr ? SSL_read(tls_, bytes.data(), bytes.size())
                                        : recv(socket_, bytes.data(), bytes.size(), 0);
  if (count > 0) unread_.append(bytes.data(), count);
  return count > 0;
}

bool Exchange::read_request() {
  if (!open_) return false;
  size_t end = 0;
  while ((end = unread_.find("\r\n\r\n")) == std::string::npos) {
    if (!read_more()) return false;
  }
  parse_head(std::string_view(unread_).substr(0, end), request_);
  const size_t body_bytes = std::stoul(request_.header("Content-Length").value_or("0"));
  while (unread_.size() < end + 4 + body_bytes) {
    if (!read_more()) return false;
  }
  request_.body = unread_.substr(end + 4, body_bytes);
  unread_.erase(0, end + 4 + body_bytes);
  request_.arrived = request_.finished = Clock::now();
  if (tls_ != nullptr) {
    const char* name = SSL_get_servername(tls_, TLSEXT_NAMETYPE_host_name);
    request_.server_name = name == nullptr ? "" : name;
    request_.tls_resumed = SSL_session_reused(tls_) == 1;
  }
  return true;
}

bool Exchange::reply(const Reply& reply) {
  const bool sent = sleep(reply.wait) && write(reply.head() + (request_.method == "HEAD" ? "" : reply.body));
  if (reply.close) close();
  return sent;
}

bool Exchange::write(std::string_view raw_bytes) {
  const Instant now = Clock::now();
  // The first write to a client that has gone still succeeds.
  pollfd gone{.fd = socket_, .events = POLLRDHUP};
  note_finish_(poll(&gone, 1, 0) > 0 ? request_.arrived : now);
  while (open_ && !raw_bytes.empty()) {
    const ssize_t count = tls_ != nullptr
                              ? SSL_write(tls_, raw_bytes.data(), static_cast<int>(raw_bytes.size()))
                              : send(socket_, raw_bytes.data(), raw_bytes.size(), 0);
    open_ = count > 0;
    if (open_) raw_bytes.remove_prefix(count);
  }
  if (!open_) note_finish_(request_.arrived);  // The client may have left at any time since.
  return open_;
}

bool Exchange::drip(std::string_view raw_bytes, Duration pause, size_t bytes_at_a_time) {
  for (size_t at = 0; at < raw_bytes.size(); at += bytes_at_a_time)
    if ((at != 0 && !sleep(pause)) || !write(raw_bytes.substr(at, bytes_at_a_time))) return false;
  return true;
}

bool Exchange::sleep(Duration duration) {
  if (duration == Duration::zero()) return open_;
  pollfd gone{.fd = socket_, .events = POLLRDHUP};
  const auto wait = std::chrono::ceil<std::chrono::milliseconds>(duration);
  open_ = open_ && poll(&gone, 1, static_cast<int>(wait.count())) <= 0;
  return open_;
}

void Exchange::hang() {
  while (sleep(std::chrono::hours(1))) continue;
}

void Exchange::close() {
  if (open_ && tls_ != nullptr) SSL_shutdown(tls_);
  drop();
}

void Exchange::drop() {
  open_ = false;
  shutdown(socket_, SHUT_WR);
}

void Exchange::reset() {
  open_ = false;
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket_, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

}  // namespace weft::test
