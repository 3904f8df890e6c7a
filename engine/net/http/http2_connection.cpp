#include <fmt/core.h>
#include <nghttp2/nghttp2.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <map>

#include "engine/net/http/connection.hpp"

namespace weft::net {
namespace {

using State = IoResult::State;
using End = Exchange::End;

// A stream's flow-control window. A body that is waiting for memory can still grow by this much.
constexpr int32_t stream_window_bytes = 512 << 10;
constexpr int32_t connection_window_bytes = 16 << 20;
constexpr size_t max_streams = 100;

std::string_view text_of(const uint8_t* bytes, size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

// nghttp2 copies the name and the value, and puts the name in lower case.
nghttp2_nv to_pair(std::string_view name, std::string_view value) {
  const auto bytes = [](std::string_view text) {
    return reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));
  };
  return {bytes(name), bytes(value), name.size(), value.size(), NGHTTP2_NV_FLAG_NONE};
}

// nghttp2 gives each connection a 16 KiB frame buffer for life, and a request fills only its start. Recycled
// memory would stay resident, so the block's whole pages are handed back to the kernel until they are used.
void* reallocate(void* old_block, size_t size, void* /*user*/) {
  if (old_block != nullptr) return std::realloc(old_block, size);
  static const auto page_bytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  void* block = std::malloc(size);
  void* first_page = block;
  if (block != nullptr && size >= (16 << 10) &&
      std::align(page_bytes, page_bytes, first_page, size) != nullptr) {
    madvise(first_page, size - size % page_bytes, MADV_DONTNEED);
  }
  return block;
}

nghttp2_mem allocator() {
  return {nullptr, [](size_t size, void*) { return std::malloc(size); },
          [](void* block, void*) { std::free(block); },
          [](size_t count, size_t size, void*) { return std::calloc(count, size); }, reallocate};
}

// Servers and the gateways before them give every kind of code for a broken HTTP/2, so any error is a reason
// to try HTTP/1.1.
End end_after_error(uint32_t code) {
  return code == NGHTTP2_ENHANCE_YOUR_CALM ? End::needs_http1_later : End::needs_http1;
}

// One request in progress, which HTTP/2 calls a stream. Its frames are rewritten as HTTP/1.1 and fed to a
// ResponseReader, so that both versions of HTTP share every rule and limit.
struct Call {
  void on_header(std::string_view name, std::string_view value) {
    if (exchange.reader.done() || exchange.response.status != 0) return;  // Trailers are of no use.
    if (name == ":status") {
      head.append("HTTP/1.1 ").append(value).append(" \r\n");
    } else {
      head.append(name).append(": ").append(value).append("\r\n");
    }
    if (head.size() > ResponseReader::max_head_bytes) on_head_end();
  }

  void on_head_end() {
    if (!head.empty()) exchange.feed(std::exchange(head, {}) + "\r\n");
  }

  void on_close(uint32_t code) {
    open = false;
    if (finished()) return;
    const bool refused = code == NGHTTP2_REFUSED_STREAM && exchange.response.status == 0;
    end = refused ? End::refused : end_after_error(code);
    exchange.reader.fail({Failure::disconnected,
                          fmt::format("the HTTP/2 stream ended with {}", nghttp2_http2_strerror(code))});
  }

  bool finished() const { return exchange.reader.done() || exchange.reader.draining(); }

  Exchange& exchange;
  Timer& changed;  // Cancelled to wake the coroutine that waits for this stream.
  std::string_view unsent_body;
  std::string head;
  size_t withheld_bytes = 0;  // Received, and not yet given back to the stream's window.
  bool open = true;
  End end = End::answered;
};

// The socket is shared by all requests, so it is read and written in completion handlers. The coroutine of
// each request waits until its response is complete, needs memory, or times out.
class Http2Connection final : public Connection, public std::enable_shared_from_this<Http2Connection> {
 public:
  Http2Connection(const Executor& executor, std::shared_ptr<Stream> stream)
      : executor_(executor), stream_(std::move(stream)) {
    nghttp2_option* options = nullptr;
    if (nghttp2_option_new(&options) != 0) throw std::bad_alloc();
    nghttp2_option_set_no_auto_window_update(options, 1);
    nghttp2_mem memory = allocator();
    const int status = nghttp2_session_client_new3(&session_, callbacks(), this, options, &memory);
    nghttp2_option_del(options);
    if (status != 0) throw std::bad_alloc();
    const std::array<nghttp2_settings_entry, 2> settings = {
        {{NGHTTP2_SETTINGS_ENABLE_PUSH, 0}, {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, stream_window_bytes}}};
    nghttp2_submit_settings(session_, NGHTTP2_FLAG_NONE, settings.data(), settings.size());
    nghttp2_session_set_local_window_size(session_, NGHTTP2_FLAG_NONE, 0, connection_window_bytes);
  }

  ~Http2Connection() override { nghttp2_session_del(session_); }

  void start() { receive(); }

  Awaitable<End> exchange(const RequestHead& head, Exchange& exchange) override {
    Timer changed(executor_);
    Call call{exchange, changed, head.body()};
    const int32_t id = capacity() > 0 ? submit(head) : -1;
    if (id < 0) {
      call.on_close(NGHTTP2_REFUSED_STREAM);
      co_return call.end;
    }
    const Registration registration(calls_, id, call);
    send();
    exchange.note_sent();
    while (!call.finished()) {
      if (call.withheld_bytes > 0) {
        co_await exchange.wait_for_memory();
        nghttp2_session_consume_stream(session_, id, std::exchange(call.withheld_bytes, 0));
        send();
      } else if (Clock::now() < exchange.deadline) {
        changed.expires_at(exchange.deadline);
        co_await changed.async_wait(use_nothrow_awaitable);
      } else {
        retired_ |= exchange.response.status == 0;  // The connection may be dead.
        exchange.time_out();
      }
    }
    exchange.reader.finish(true);
    if (call.open) {
      nghttp2_submit_rst_stream(session_, NGHTTP2_FLAG_NONE, id, NGHTTP2_CANCEL);
      send();
    }
    const End end = conclude(call);
    retired_ |= end == End::needs_http1 || end == End::needs_http1_later;
    co_return end;
  }

  size_t capacity() const override {
    if (ended_ || retired_ || nghttp2_session_check_request_allowed(session_) == 0) return 0;
    return std::min<size_t>(
        max_streams, nghttp2_session_get_remote_settings(session_, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS));
  }

  void begin_idle(std::function<void()> on_end) override { on_end_ = std::move(on_end); }

  bool end_idle() override {
    on_end_ = nullptr;
    return true;
  }

 private:
  using Calls = std::map<int32_t, Call*>;

  // Lists a request in `calls_` for as long as its coroutine runs.
  struct Registration {
    Registration(Calls& all, int32_t id, Call& call) : calls(all), entry(all.emplace(id, &call).first) {}
    ~Registration() { calls.erase(entry); }
    Calls& calls;
    Calls::iterator entry;
  };

  End conclude(const Call& call) const {
    const Response& response = call.exchange.response;
    // An error status or a Retry-After has to reach the scheduler before the server gets another request.
    if (call.end == End::needs_http1 && (response.status >= 400 || response.retry_after))
      return End::needs_http1_later;
    if (has_worked_) return call.end;
    // Until a connection has carried one response, HTTP/2 is also suspected of any close or silence.
    if (call.end == End::unanswered) return End::needs_http1;
    const bool cut_off = response.failure == Failure::disconnected || response.failure == Failure::timeout;
    return call.end == End::answered && cut_off ? End::needs_http1_later : call.end;
  }

  int32_t submit(const RequestHead& head) {
    std::vector<nghttp2_nv> pairs = {to_pair(":method", head.method()), to_pair(":scheme", "https"),
                                     to_pair(":authority", head.url().authority()),
                                     to_pair(":path", head.url().target())};
    for (const RequestHead::Field& field : head.fields()) pairs.push_back(to_pair(field.name, field.value));
    const nghttp2_data_provider body{.read_callback = read_request_body};
    return nghttp2_submit_request(session_, nullptr, pairs.data(), pairs.size(),
                                  head.body().empty() ? nullptr : &body, nullptr);
  }

  // A request can end, as by a time-out, before nghttp2 has asked for all of its body.
  static ssize_t read_request_body(nghttp2_session*, int32_t id, uint8_t* out, size_t room, uint32_t* flags,
                                   nghttp2_data_source*, void* user) {
    const auto found = self(user).calls_.find(id);
    if (found == self(user).calls_.end()) return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    std::string_view& rest = found->second->unsent_body;
    const size_t size = rest.copy(reinterpret_cast<char*>(out), room);
    rest.remove_prefix(size);
    if (rest.empty()) *flags |= NGHTTP2_DATA_FLAG_EOF;
    return static_cast<ssize_t>(size);
  }

  void receive() {
    const std::span<char> buffer = scratch_buffer();
    IoResult io;
    while (!ended_ && io.ok()) {
      io = stream_->read_some(buffer);
      if (io.bytes > 0 &&
          nghttp2_session_mem_recv(session_, reinterpret_cast<uint8_t*>(buffer.data()), io.bytes) < 0) {
        end(End::needs_http1);
      }
    }
    if (stream_->declined_renegotiation()) return end(End::needs_http1);  // RFC 9113 9.2.1
    if (!io.blocked()) return end(End::unanswered);
    wait_for_socket(io);
  }

  // Frames are gathered, so that they share a TLS record and a system call.
  void send() {
    while (!ended_) {
      const uint8_t* frame = nullptr;
      ssize_t size = 0;
      while (unsent_.size() < (16 << 10) && (size = nghttp2_session_mem_send(session_, &frame)) > 0) {
        unsent_ += text_of(frame, size);
      }
      if (size < 0) return end(End::needs_http1);
      if (unsent_.empty()) return;
      const IoResult io = stream_->write_some(unsent_);
      unsent_.erase(0, io.bytes);
      if (io.blocked()) return wait_for_socket(io);
      if (!io.ok()) end(End::unanswered);
    }
  }

  // At most one wait is pending in each direction.
  void wait_for_socket(IoResult blocked) {
    bool& waiting = blocked.state == State::wants_write ? waiting_to_write_ : waiting_to_read_;
    if (std::exchange(waiting, true)) return;
    stream_->async_wait(blocked, [weak = weak_from_this(), &waiting](error_code) {
      const auto connection = weak.lock();
      if (!connection) return;
      waiting = false;
      connection->on_ready();
    });
  }

  void on_ready() {
    stream_->expect_input();
    receive();
    send();
    if (on_end_ && capacity() == 0) std::exchange(on_end_, {})();
  }

  void end(End reason) {
    ended_ = true;
    for (const auto& [id, call] : calls_) {
      if (call->finished()) continue;
      if (reason != End::unanswered || call->exchange.response.wire_bytes == 0) call->end = reason;
      call->exchange.reader.fail({Failure::disconnected, "the connection ended before the response did"});
      call->changed.cancel();
    }
  }

  // Applies `action` to the request with this stream identifier, and wakes its coroutine if it has work to
  // do.
  template <typename Action>
  int update_call(int32_t id, const Action& action) {
    const auto found = calls_.find(id);
    if (found == calls_.end()) return 0;
    Call& call = *found->second;
    action(call);
    has_worked_ |= call.finished() && call.exchange.response.failure == Failure::none;
    if (call.finished() || call.withheld_bytes > 0) call.changed.cancel();
    return 0;
  }

  int on_data(int32_t id, std::string_view data) {
    nghttp2_session_consume_connection(session_, data.size());
    return update_call(id, [&](Call& call) {
      call.exchange.feed(data);
      if (call.exchange.share.may_grow()) {
        nghttp2_session_consume_stream(session_, id, data.size());
      } else {
        call.withheld_bytes += data.size();
      }
    });
  }

  int on_frame(const nghttp2_frame& frame) {
    if (frame.hd.type == NGHTTP2_GOAWAY && frame.goaway.error_code != NGHTTP2_NO_ERROR)
      end(end_after_error(frame.goaway.error_code));
    if (frame.hd.type != NGHTTP2_HEADERS && frame.hd.type != NGHTTP2_DATA) return 0;
    return update_call(frame.hd.stream_id, [&](Call& call) {
      call.on_head_end();
      if ((frame.hd.flags & NGHTTP2_FLAG_END_STREAM) != 0) call.exchange.reader.finish(true);
    });
  }

  static Http2Connection& self(void* user) { return *static_cast<Http2Connection*>(user); }

  static const nghttp2_session_callbacks* callbacks() {
    static const nghttp2_session_callbacks* const table = [] {
      nghttp2_session_callbacks* made = nullptr;
      if (nghttp2_session_callbacks_new(&made) != 0) throw std::bad_alloc();
      nghttp2_session_callbacks_set_on_header_callback(
          made, [](nghttp2_session*, const nghttp2_frame* frame, const uint8_t* name, size_t name_size,
                   const uint8_t* value, size_t value_size, uint8_t, void* user) {
            return self(user).update_call(frame->hd.stream_id, [&](Call& call) {
              call.on_header(text_of(name, name_size), text_of(value, value_size));
            });
          });
      nghttp2_session_callbacks_set_on_data_chunk_recv_callback(
          made, [](nghttp2_session*, uint8_t, int32_t id, const uint8_t* data, size_t size, void* user) {
            return self(user).on_data(id, text_of(data, size));
          });
      nghttp2_session_callbacks_set_on_frame_recv_callback(
          made, [](nghttp2_session*, const nghttp2_frame* frame, void* user) {
            return self(user).on_frame(*frame);
          });
      nghttp2_session_callbacks_set_on_frame_send_callback(
          made, [](nghttp2_session*, const nghttp2_frame* frame, void* user) {
            // nghttp2 sends this by itself when the server has broken the protocol.
            if (frame->hd.type == NGHTTP2_GOAWAY) self(user).end(End::needs_http1);
            return 0;
          });
      nghttp2_session_callbacks_set_on_stream_close_callback(
          made, [](nghttp2_session*, int32_t id, uint32_t code, void* user) {
            return self(user).update_call(id, [code](Call& call) { call.on_close(code); });
          });
      return made;
    }();
    return table;
  }

  Executor executor_;
  std::shared_ptr<Stream> stream_;
  nghttp2_session* session_ = nullptr;
  Calls calls_;
  std::string unsent_;
  bool retired_ = false;     // Open streams may finish, but no new one starts.
  bool has_worked_ = false;  // Some request has got all of the response that it wanted.
  bool ended_ = false;
  bool waiting_to_read_ = false;
  bool waiting_to_write_ = false;
  std::function<void()> on_end_;
};

}  // namespace

std::shared_ptr<Connection> make_http2_connection(const Executor& executor, std::shared_ptr<Stream> stream) {
  auto connection = std::make_shared<Http2Connection>(executor, std::move(stream));
  connection->start();
  return connection;
}

}  // namespace weft::net
