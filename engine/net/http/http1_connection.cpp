#include "engine/net/http/connection.hpp"

namespace weft::net {
namespace {

using namespace std::chrono_literals;
using State = Io::State;

// Waiting longer than this for the rest of a complete response costs more than a new connection.
constexpr Duration drain_time = 100ms;
// The loop may have been too busy to notice what came during a longer rest.
constexpr Duration trusted_rest = 1ms;

class Http1Connection final : public Connection {
 public:
  explicit Http1Connection(std::unique_ptr<Stream> stream) : stream_(std::move(stream)) {}

  Task<Exchange::End> exchange(const RequestHead& head, Exchange& exchange) override {
    reusable_ = false;
    const std::string request = head.text();
    const Io sent = co_await stream_->write_all(request, exchange.deadline);
    if (sent.state != State::moved) end(sent, exchange);

    ResponseReader& reader = exchange.reader;
    Instant drain_deadline = Instant::max();
    while (!reader.done()) {
      if (reader.draining()) drain_deadline = std::min(drain_deadline, Clock::now() + drain_time);
      if (!exchange.share.may_grow()) co_await exchange.wait_for_memory();
      const Io io = receive(exchange);
      if (io.state == State::moved) continue;
      bool goes_on = io.blocked();
      if (goes_on) goes_on = co_await stream_->unblocked(io, std::min(exchange.deadline, drain_deadline));
      if (!goes_on) end(io, exchange);
    }
    reusable_ = reader.reusable() && stream_->is_quiet(false);
    const Response& response = exchange.response;
    const bool unanswered = response.failure == Failure::disconnected && response.wire_bytes == 0;
    co_return unanswered ? Exchange::End::unanswered : Exchange::End::answered;
  }

  size_t capacity() const override { return reusable_ ? 1 : 0; }

  void rest(std::function<void()> on_end) override {
    on_end_ = std::move(on_end);
    resting_since_ = Clock::now();
    watch_rest();
  }

  bool resume() override {
    stream_->when_unblocked({State::wants_read}, nullptr);
    return Clock::now() - resting_since_ < trusted_rest || stream_->is_quiet(true);
  }

 private:
  Io receive(Exchange& exchange) {
    const std::span<char> room = exchange.reader.room();
    const std::span<char> into = room.empty() ? scratch_buffer() : room;
    const Io io = stream_->read(into);
    if (io.state != State::moved) return io;
    if (room.empty()) {
      exchange.feed({into.data(), io.bytes});
    } else {
      exchange.reader.commit(io.bytes);
    }
    return io;
  }

  static void end(Io last, Exchange& exchange) {
    if (last.blocked()) {
      exchange.time_out();
    } else if (last.state == State::broken) {
      exchange.reader.fail({Failure::disconnected, "the connection was reset"});
    } else {
      exchange.reader.finish(last.state == State::closed);
    }
  }

  // Anything that a server sends unasked, such as a 408, ends the connection.
  void watch_rest() {
    stream_->when_unblocked({State::wants_read}, [this] {
      if (stream_->is_quiet(true)) return watch_rest();
      std::exchange(on_end_, {})();
    });
  }

  std::unique_ptr<Stream> stream_;
  bool reusable_ = true;
  Instant resting_since_;
  std::function<void()> on_end_;
};

}  // namespace

std::unique_ptr<Connection> make_http1_connection(std::unique_ptr<Stream> stream) {
  return std::make_unique<Http1Connection>(std::move(stream));
}

}  // namespace weft::net
