#include "web/http_server.hpp"

#include <fmt/core.h>

#include <atomic>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <optional>
#include <thread>

#include "core/error.hpp"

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
      write(handler_({request.method_string(), request.target(), host}),
            request.keep_alive() && parser_->is_done(), request.method() == http::verb::head);
    }
  }

  void write(HttpResponse response, bool keep_alive = false, bool head_only = false) {
    message_ = {static_cast<http::status>(response.status), 11};
    message_.set(http::field::content_type, response.content_type);
    for (const auto& [name, value] : response.headers) message_.set(name, value);
    message_.keep_alive(keep_alive);
    message_.content_length(response.body.size());
    if (!head_only) message_.body() = std::move(response.body);
    stream_.expires_after(response_deadline);
    http::async_write(stream_, message_, [self = shared_from_this(), keep_alive](error_code error, size_t) {
      if (!error) keep_alive ? self->read() : self->close();
    });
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
  http::response<http::string_body> message_;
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
