#include "web/http_server.hpp"

#include <fmt/core.h>

#include <atomic>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <optional>
#include <sstream>
#include <thread>

#include "core/error.hpp"
#include "core/text.hpp"

namespace weft::web {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr int thread_count = 4;
constexpr int max_connections = 512;  // Leaves descriptors for the index under the usual limit of 1,024.
constexpr uint32_t max_head_bytes = 64 << 10;
constexpr auto request_deadline = 15s;
constexpr auto response_deadline = 60s;
constexpr auto closing_deadline = 1s;

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, const HttpServer::Handler& handler, std::atomic<int>& count)
      : stream_(std::move(socket)), handler_(handler), count_(count) {
    ++count_;
  }
  ~Connection() { --count_; }

  void read() {
    parser_.emplace().header_limit(max_head_bytes);
    stream_.expires_after(request_deadline);
    http::async_read_header(stream_, buffer_, *parser_,
                            [self = shared_from_this()](error_code error, size_t) { self->answer(error); });
  }

 private:
  void answer(error_code error) {
    const bool malformed = error.category() == make_error_code(http::error::bad_method).category() &&
                           error != http::error::end_of_stream;
    if (malformed) {
      const bool too_long = error == http::error::header_limit;
      write(
          {too_long ? 431U : 400U, "text/plain", too_long ? "The request is too long.\n" : "Bad request.\n"});
    } else if (!error) {
      const auto& request = parser_->get();
      const std::string host = request.count(http::field::host) == 1 ? request[http::field::host] : "";
      HttpResponse response = handler_({request.method_string(), request.target(), host});
      write(std::move(response), request.keep_alive() && parser_->is_done(),
            request.method() == http::verb::head, request.version() >= 11);
    }
  }

  void write(HttpResponse response, bool keep_alive = false, bool head_only = false,
             bool knows_chunks = true) {
    const bool streamed = response.more_body != nullptr;
    // To an HTTP/1.0 client, such as nginx's proxy, the end of the connection is the end of a streamed body.
    chunked_ = streamed && knows_chunks;
    keep_alive_ = keep_alive && streamed == chunked_;
    http::response<http::empty_body> head(static_cast<http::status>(response.status), 11);
    head.set(http::field::content_type, response.content_type);
    for (const auto& [name, value] : response.headers) head.set(name, value);
    head.keep_alive(keep_alive_);
    head.chunked(chunked_);
    if (!streamed) head.content_length(response.body.size());
    output_ = (std::ostringstream() << head.base()).str();
    if (!head_only) {
      more_body_ = std::move(response.more_body);
      append_to_output(response.body);
    }
    send();
  }

  void append_to_output(std::string_view part) {
    if (chunked_ && !part.empty()) {
      output_ += fmt::format("{:x}\r\n{}\r\n", part.size(), part);
    } else {
      output_ += part;
    }
  }

  void send() {
    stream_.expires_after(response_deadline);
    asio::async_write(stream_, asio::buffer(output_), [self = shared_from_this()](error_code error, size_t) {
      if (error) return;
      self->output_ = std::string();
      if (self->more_body_) return self->send_more();
      self->keep_alive_ ? self->read() : self->close();
    });
  }

  void send_more() {
    std::string part;
    try {
      if (!more_body_(part)) more_body_ = nullptr;
    } catch (const std::exception& error) {
      fmt::print(stderr, "weft: a download was cut off: {}\n", printable(error.what()));
      error_code ignored;
      stream_.socket().set_option(tcp::socket::linger(true, 0), ignored);
      return stream_.close();
    }
    append_to_output(part);
    if (chunked_ && !more_body_) output_ += "0\r\n\r\n";
    send();
  }

  // Closing with input unread would reset the connection, and could lose the response (RFC 9112 9.6).
  void close() {
    error_code ignored;
    stream_.socket().shutdown(tcp::socket::shutdown_send, ignored);
    stream_.expires_after(closing_deadline);
    discard_input();
  }

  void discard_input() {
    stream_.async_read_some(buffer_.prepare(4096), [self = shared_from_this()](error_code error, size_t) {
      if (!error) self->discard_input();
    });
  }

  boost::beast::tcp_stream stream_;
  const HttpServer::Handler& handler_;
  std::atomic<int>& count_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::empty_body>> parser_;
  // These belong to the response that is being sent.
  std::string output_;
  std::function<bool(std::string&)> more_body_;
  bool chunked_ = false;
  bool keep_alive_ = false;
};

}  // namespace

struct HttpServer::State {
  Handler handler;
  std::atomic<int> connections = 0;
  asio::io_context io;
  tcp::acceptor acceptor{io};
  asio::steady_timer pause{io};
  asio::signal_set signals{io, SIGINT, SIGTERM};

  void accept() {
    if (connections >= max_connections) return accept_later();
    acceptor.async_accept(asio::make_strand(io), [this](error_code error, tcp::socket socket) {
      if (error) return accept_later();
      socket.set_option(tcp::no_delay(true), error);
      const auto strand = socket.get_executor();
      asio::post(strand, [connection = std::make_shared<Connection>(std::move(socket), handler,
                                                                    connections)] { connection->read(); });
      accept();
    });
  }

  // Meanwhile new clients wait in the kernel's backlog.
  void accept_later() {
    pause.expires_after(50ms);
    pause.async_wait([this](error_code) { accept(); });
  }
};

HttpServer::HttpServer(const Address& address, uint16_t port) : state_(std::make_unique<State>()) {
  try {
    state_->acceptor = tcp::acceptor(state_->io, {asio::ip::make_address(address.str()), port});
  } catch (const boost::system::system_error& error) {
    throw Error(fmt::format("can't listen on port {} of {}: {}; choose another with --listen", port,
                            address.str(), error.code().message()));
  }
}

HttpServer::~HttpServer() = default;

uint16_t HttpServer::port() const { return state_->acceptor.local_endpoint().port(); }

int HttpServer::run(Handler handler) {
  state_->handler = std::move(handler);
  int received = 0;
  state_->signals.async_wait([&](error_code, int signal) {
    received = signal;
    state_->io.stop();
  });
  state_->accept();
  std::array<std::thread, thread_count> threads;
  for (std::thread& thread : threads) thread = std::thread([this] { state_->io.run(); });
  for (std::thread& thread : threads) thread.join();
  state_->signals.clear();  // A second signal ends the process at once.
  return received;
}

}  // namespace weft::web
