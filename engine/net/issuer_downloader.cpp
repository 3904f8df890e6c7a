#include "engine/net/issuer_downloader.hpp"

#include <fmt/core.h>

#include "core/http_status.hpp"
#include "engine/net/transfer.hpp"

namespace weft::net {
namespace {

constexpr size_t max_issuer_file_bytes = 64 << 10;
constexpr Duration max_issuer_time = std::chrono::seconds(10);
constexpr int max_issuer_redirects = 3;

bool may_pass(Failure failure) {
  return failure != Failure::private_address && failure != Failure::no_such_host &&
         failure != Failure::tls_certificate && failure != Failure::protocol;
}

IssuerCache::Download issuers_in(const Response& response) {
  if (response.failure != Failure::none) return {{}, response.error, may_pass(response.failure)};
  if (response.status != 200)
    return {{}, fmt::format("it answers {}", response.status), is_server_trouble(response.status)};
  if (response.body_capped) return {{}, fmt::format("it is larger than {} KiB", max_issuer_file_bytes >> 10)};
  Certificates certificates = read_issuers(response.body.view());
  if (certificates.empty()) return {{}, "it holds no intermediate certificate"};
  return {std::move(certificates)};
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): a coroutine outlives its caller's arguments.
Awaitable<> IssuerDownloader::download(std::string url, const Request& needed_by) {
  IssuerCache& cache = client_.context.tls.verifier().issuers();
  if (cache.find(url, Clock::now())) co_return;
  if (const auto found = running_.find(url); found != running_.end()) {
    const std::shared_ptr<Timer> ended = found->second;
    co_await ended->async_wait(use_nothrow_awaitable);
    co_return;
  }
  const auto ended = running_[url] = std::make_shared<Timer>(client_.executor, Instant::max());
  IssuerCache::Download result = co_await follow(url, needed_by);
  cache.add(url, std::move(result), Clock::now());
  running_.erase(url);
  ended->cancel();
}

Awaitable<IssuerCache::Download> IssuerDownloader::follow(std::string url, const Request& needed_by) {
  Request request{.url = std::move(url),
                  .max_body_bytes = max_issuer_file_bytes,
                  .hold_off = needed_by.hold_off,
                  .credentials = Credentials::none};
  Duration time_left = std::min(max_issuer_time, client_.context.fetch.timeout);
  for (int redirects = 0;; ++redirects) {
    Transfer transfer(client_, request);
    co_await transfer.run(time_left);
    const Response& response = transfer.response();
    time_left -= response.elapsed;
    const std::optional<Url> next = redirect_target(response, request.url);
    if (!next || redirects == max_issuer_redirects || time_left <= Duration::zero())
      co_return issuers_in(response);
    request.url = next->str();
  }
}

}  // namespace weft::net
