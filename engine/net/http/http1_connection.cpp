#include "engine/net/http/connection.hpp"

namespace weft::net {
namespace {

using namespace std::chrono_literals;
using State = IoResult::State;

// How long to wait for bytes that are read only to keep the connection: an unwanted body, or trailers.
constexpr Duration drain_time = 100ms;
// A connection that has been idle for longer than this is checked with a system call before it is reused,
// because the loop may have been too busy to notice that the server closed it.
constexpr Duration max_unchecked_idle_time = 1ms;

class Http1Connection final : public Connection, public std::enable_shared_from_this<Http1Connection> {
 public:
  explicit Http1Connection(std::shared_ptr<Stream> stream) : stream_(std::move(stream)) {}

  Awaitable<Exchange::End> exchange(const RequestHead& head, Exchange& exchange) override {
    reusable_ = false;
    std::string request = head.text();
    const IoResult sent = co_await stream_->write_all(request, exchange.deadline);
    std::string().swap(request);  // The answer may take long, on thousands of connections.
    exchange.note_sent();
    if (!sent.ok()) end(sent, exchange);

    ResponseReader& reader = exchange.reader;
    Instant drain_deadline = Instant::max();
    while (!reader.done()) {
      if (reader.draining()) drain_deadline = std::min(drain_deadline, Clock::now() + drain_time);
      if (!exchange.share.may_grow()) co_await exchange.wait_for_memory();
      const IoResult io = receive(exchange);
      if (io.ok()) continue;
      bool goes_on = io.blocked();
      if (goes_on) goes_on = co_await stream_->wait(io, std::min(exchange.deadline, drain_deadline));
      if (!goes_on) end(io, exchange);
    }
    reusable_ = reader.reusable() && !stream_->has_buffered_input();
    const Response& response = exchange.response;
    const bool unanswered = response.failure == Failure::disconnected && response.wire_bytes == 0;
    co_return unanswered ? Exchange::End::unanswered : Exchange::End::answered;
  }

  size_t capacity() const override { return reusable_ ? 1 : 0; }

  void begin_idle(std::function<void()> on_end) override {
    on_end_ = std::move(on_end);
    idle_since_ = Clock::now();
    watch_while_idle();
  }

  bool end_idle() override {
    on_end_ = nullptr;
    return Clock::now() - idle_since_ < max_unchecked_idle_time || !stream_->has_input();
  }

 private:
  IoResult receive(Exchange& exchange) {
    const std::span<char> room = exchange.reader.room();
    const std::span<char> into = room.empty() ? scratch_buffer() : room;
    const IoResult io = stream_->read_some(into);
    if (!io.ok()) return io;
    if (room.empty()) {
      exchange.feed({into.data(), io.bytes});
    } else {
      exchange.reader.commit(io.bytes);
    }
    return io;
  }

  void end(IoResult last, Exchange& exchange) const {
    if (last.blocked()) {
      exchange.time_out();
    } else if (last.state == State::broken) {
      exchange.reader.fail({Failure::disconnected, "the connection was reset"});
    } else {
      exchange.reader.finish(last.state == State::closed);
    }
    if (exchange.response.failure == Failure::none) return;
    if (std::string cause = stream_->tls_trouble(); !cause.empty())
      exchange.response.error = std::move(cause);
  }

  // Anything that a server sends to an idle connection, such as a 408, ends it. The wait is left pending when
  // the connection is reused: it then does nothing, and spares the next wait a call to epoll_ctl.
  void watch_while_idle() {
    if (std::exchange(watching_, true)) return;
    stream_->async_wait({State::wants_read}, [weak = weak_from_this()](error_code) {
      if (const auto self = weak.lock()) self->on_readable();
    });
  }

  void on_readable() {
    watching_ = false;
    if (!on_end_) return;
    if (!stream_->has_input()) return watch_while_idle();
    std::exchange(on_end_, {})();
  }

  std::shared_ptr<Stream> stream_;
  bool reusable_ = true;
  bool watching_ = false;
  Instant idle_since_;
  std::function<void()> on_end_;  // Set only while the connection is idle.
};

}  // namespace

std::shared_ptr<Connection> make_http1_connection(std::shared_ptr<Stream> stream) {
  return std::make_shared<Http1Connection>(std::move(stream));
}

}  // namespace weft::net
