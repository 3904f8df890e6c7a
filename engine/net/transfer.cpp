#include "engine/net/transfer.hpp"

namespace weft::net {
namespace {

using End = Exchange::End;

constexpr int max_attempts = 4;
constexpr size_t most_bytes_abandoned = 64 << 10;

std::chrono::sys_seconds now_in_seconds() { return std::chrono::floor<std::chrono::seconds>(wall_now()); }

// Whether the server seems to have given up on the connection before the request arrived. It then closes it
// without a word, sends a 408 as it closes, or has left bytes of an earlier response that do not parse.
bool suggests_stale_connection(End end, const Response& response) {
  return end == End::unanswered || response.status == 408 ||
         (response.failure == Failure::protocol && response.status == 0);
}

size_t size_of_lines(const std::vector<const Header*>& headers) {
  size_t bytes = 0;
  for (const Header* header : headers) bytes += header->name.size() + header->value.size() + 4;
  return bytes;
}

// Replaces the cookie's value with asterisks in the copy of the response head that goes to the archive.
void mask_cookie(std::string_view header, Response& response) {
  const std::string_view pair = header.substr(0, header.find(';'));
  const size_t equals = pair.find('=');
  if (equals == std::string_view::npos) return;
  std::string& head = response.wire_head;
  for (size_t at = head.find(pair); at != std::string_view::npos; at = head.find(pair, at + pair.size())) {
    std::fill(head.data() + at + equals + 1, head.data() + head.find_first_of(";\r\n", at + pair.size()),
              '*');
  }
}

}  // namespace

Transfer::Transfer(Client& client, Request request) : client_(client), request_(std::move(request)) {
  if (request_.max_body_bytes == 0) request_.max_body_bytes = client.context.fetch.max_body_bytes;
}

Awaitable<> Transfer::run(Duration timeout) {
  started_ = Clock::now();
  deadline_ = started_ + timeout;
  bool needs_new_connection = false;
  for (int attempts = 1;; ++attempts) {
    const End end = co_await attempt(needs_new_connection);
    if (has_expired_) break;
    if (end == End::needs_http1 || end == End::needs_http1_later ||
        (end == End::refused && needs_new_connection))
      client_.connector.avoid_http2(request_);
    if (end == End::answered || end == End::needs_http1_later || attempts == max_attempts) break;
    if (end == End::unanswered && needs_new_connection) break;  // Resend once: RFC 9112 9.3.1.
    // A request that an HTTP/2 server refused may share a connection once more. After that it gets its own,
    // because the server may allow very few requests on each. If that is refused too, HTTP/1.1 is left.
    needs_new_connection = end != End::refused || attempts > 1;
    const std::optional<Duration> wait = request_.book_resend ? request_.book_resend() : Duration();
    if (!wait) break;
    forget_response();
    co_await pause(*wait);
  }
  response_.elapsed = Clock::now() - started_;
  response_.started_at = wall_now() - std::chrono::floor<std::chrono::milliseconds>(response_.elapsed);
}

bool Transfer::expire() {
  if (is_paused_ || response_.wire_bytes > most_bytes_abandoned) return false;
  deadline_ = Clock::now();
  return has_expired_ = true;
}

// Sends the request once. Returns `answered` if the outcome is final, whether it is a response or a failure.
Awaitable<End> Transfer::attempt(bool on_new_connection) {
  Connector& connector = client_.connector;
  Awaitable<Connected> connecting =
      on_new_connection ? connector.open(request_, deadline_) : connector.connect(request_, deadline_);
  Connected connected = co_await std::move(connecting);
  if (may_download_issuer(connected.fault)) {
    co_await download_issuer(std::move(connected.fault.missing_issuer));
    co_return co_await attempt(on_new_connection);
  }
  response_.address = connected.address;
  if (!connected.handle) {
    response_.failure = connected.fault.failure;
    response_.error = std::move(connected.fault.error);
    co_return End::answered;
  }
  Connection& connection = connected.handle->connection();
  bool may_be_stale = connected.reused;
  while (request_.hold_off && connected.address) {
    const Duration wait = request_.hold_off(*connected.address);
    if (wait <= Duration::zero()) break;
    may_be_stale = true;
    co_await pause(wait);
  }

  RequestHead head = head_for(connected.address);
  if (connected.forwarder != nullptr) head.address_to_proxy(connected.forwarder->authorization());
  if (request_.keep_wire) response_.wire_request = head.text_without_secrets();
  Exchange exchange(request_, response_, client_.budget, deadline_);
  const End end = co_await connection.exchange(head, exchange);
  if (end == End::refused || end == End::needs_http1) co_return end;
  const bool is_final = end == End::needs_http1_later;
  if (!is_final && may_be_stale && suggests_stale_connection(end, response_)) co_return End::unanswered;
  if (connected.forwarder != nullptr)
    connector.forwarding(head.url()).screen(exchange.reader.head(), response_);
  if (uses_cookies()) store_cookies(exchange.reader.head());
  if (uses_cookies() && request_.keep_headers) list_cookies_for_scripts();
  co_return is_final ? end : End::answered;
}

// The download of an issuer carries no credentials. It starts no other download, or two could wait for each
// other.
bool Transfer::may_download_issuer(const Fault& fault) const {
  return !fault.missing_issuer.empty() && !has_expired_ && request_.credentials != Credentials::none &&
         issuers_downloaded_ < max_issuer_urls;
}

Awaitable<> Transfer::download_issuer(std::string url) {
  ++issuers_downloaded_;
  const Instant before = stop_clock();
  co_await client_.issuers.download(std::move(url), request_);
  discount_time_since(before);
}

RequestHead Transfer::head_for(const std::optional<Address>& address) {
  const std::string& agent = client_.context.user_agent;
  if (request_.credentials == Credentials::none) {
    // Such a response never reaches the parsers, which undo content codings.
    static const Header uncoded{"Accept-Encoding", "identity"};
    return {request_, agent, {&uncoded}, {}};
  }
  const UrlView url(request_.url);
  std::vector<const Header*> access = client_.context.access.headers_for(url, address);
  std::vector<const Cookie*> cookies;
  if (uses_cookies()) cookies = client_.cookies.cookies_for(url, now_in_seconds(), size_of_lines(access));
  if (request_.credentials != Credentials::all) {
    std::erase_if(access, [](const Header* header) { return header->secret; });
    std::erase_if(cookies, [](const Cookie* cookie) { return cookie->secret; });
  }
  return {request_, agent, access, cookies};
}

Awaitable<> Transfer::pause(Duration duration) {
  const Instant before = stop_clock();
  Timer timer(client_.executor, before + duration);
  co_await timer.async_wait(use_nothrow_awaitable);
  discount_time_since(before);
}

// A wait for politeness or for another server counts neither against the deadline nor as elapsed time.
Instant Transfer::stop_clock() {
  is_paused_ = true;
  return Clock::now();
}

void Transfer::discount_time_since(Instant start) {
  is_paused_ = false;
  const Duration waited = Clock::now() - start;
  started_ += waited;
  deadline_ += waited;
}

// A page's scripts may come from anywhere, so they never see the user's own cookies.
void Transfer::list_cookies_for_scripts() {
  for (const Cookie* cookie : client_.cookies.cookies_for(UrlView(request_.url), now_in_seconds())) {
    if (cookie->http_only || cookie->secret) continue;
    std::string line = cookie->name + '=' + cookie->value + "; Path=" + cookie->path;
    if (!cookie->host_only) line += "; Domain=" + cookie->domain;
    response_.headers.emplace_back("Set-Cookie", cookie->secure_only ? line + "; Secure" : line);
  }
}

void Transfer::store_cookies(const ResponseHead& head) {
  const UrlView url(request_.url);
  response_.cookies_offered |= !head.set_cookies.empty();
  for (const std::string& header : head.set_cookies) {
    if (request_.keep_wire && client_.cookies.renews_secret(header, url)) mask_cookie(header, response_);
    response_.cookies_changed |= client_.cookies.store(header, url, now_in_seconds());
  }
}

}  // namespace weft::net
