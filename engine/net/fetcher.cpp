#include "engine/net/fetcher.hpp"

#include <sys/resource.h>

#include <boost/asio/post.hpp>

#include "core/special_urls.hpp"
#include "engine/net/transfer.hpp"

namespace weft {
namespace {

struct Abandonable {
  net::Transfer* transfer = nullptr;  // It is null until the coroutine has begun.
  std::shared_ptr<net::asio::cancellation_signal> signal;
};
using Abandonables = std::unordered_map<uint64_t, Abandonable>;

void read_folder(net::Client& client, net::Transfer& transfer) {
  transfer.response() = client.context.folders.answer(transfer.request());
}

// Both coroutines begin by yielding to the loop, so that no callback runs before the caller has returned.
// NOLINTBEGIN(performance-unnecessary-value-param): a coroutine outlives its caller's arguments.
net::Awaitable<> run_resolve(net::Client& client, std::string url, std::function<void(Resolution)> done) {
  co_await net::asio::post(client.executor, net::use_nothrow_awaitable);
  if (is_folder_url(url)) co_return done({});
  Resolution resolution = co_await client.connector.resolve(std::move(url));
  done(std::move(resolution));
}

net::Awaitable<> run_fetch(net::Client& client, Abandonables& abandonables,
                           std::unique_ptr<net::Transfer> transfer, std::function<void(Response&&)> done) {
  co_await net::asio::post(client.executor, net::use_nothrow_awaitable);
  const std::optional<uint64_t> handle = transfer->request().handle;
  if (is_folder_url(transfer->request().url)) {
    read_folder(client, *transfer);
  } else {
    if (handle) {
      co_await net::asio::this_coro::throw_if_cancelled(false);  // A cancelled wait ends as a time-out.
      abandonables.at(*handle).transfer = transfer.get();
    }
    co_await transfer->run(client.context.fetch.timeout);
  }
  if (handle) abandonables.erase(*handle);
  done(std::move(transfer->response()));
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace

struct Fetcher::State {
  State(EventLoop& event_loop, NetContext& context, size_t max_connections)
      : loop(event_loop), client(net::executor_of(loop), context.state(), max_connections) {}

  EventLoop& loop;
  net::Client client;
  Abandonables abandonables;
};

Fetcher::Fetcher(EventLoop& loop, NetContext& context, size_t max_connections)
    : state_(std::make_unique<State>(loop, context, max_connections)) {}

// In Asio, a suspended coroutine is owned by the operation that it waits for. The coroutines and completion
// handlers refer to the client, so they have to be destroyed before it is.
Fetcher::~Fetcher() { state_->loop.shut_down(); }

void Fetcher::resolve(std::string url, std::function<void(Resolution)> done) {
  net::spawn(state_->client.executor, run_resolve(state_->client, std::move(url), std::move(done)));
}

void Fetcher::fetch(Request request, std::function<void(Response&&)> done) {
  const std::optional<uint64_t> handle = request.handle;
  auto fetching =
      run_fetch(state_->client, state_->abandonables,
                std::make_unique<net::Transfer>(state_->client, std::move(request)), std::move(done));
  if (!handle) return net::spawn(state_->client.executor, std::move(fetching));
  auto& signal = state_->abandonables[*handle].signal = std::make_shared<net::asio::cancellation_signal>();
  net::spawn(state_->client.executor, std::move(fetching), signal);
}

bool Fetcher::abandon(uint64_t handle) {
  const auto found = state_->abandonables.find(handle);
  if (found == state_->abandonables.end()) return false;
  const auto [transfer, signal] = found->second;
  if (transfer == nullptr || !transfer->expire()) return false;
  signal->emit(net::asio::cancellation_type::terminal);
  return true;
}

size_t fit_connections(size_t wanted) {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return wanted;
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  // Some descriptors are left for the store, the loops and DNS. A ninth of the rest is left for fetches that
  // try several addresses at once: see ConnectionPool::has_spare_socket().
  const rlim_t for_sockets = limit.rlim_cur - std::min<rlim_t>(limit.rlim_cur / 2, 256);
  return std::max<size_t>(1, std::min<rlim_t>(wanted, for_sockets / 9 * 8));
}

}  // namespace weft
