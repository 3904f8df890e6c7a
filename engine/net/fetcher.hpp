#pragma once

#include <functional>
#include <memory>

#include "core/requisite.hpp"
#include "core/response.hpp"
#include "core/settings.hpp"
#include "engine/net/event_loop.hpp"

namespace weft {

// What a request may carry of the [[access]] tables and the cookie jar.
enum class Credentials : uint8_t {
  all,
  no_secrets,  // Only the tables that hold no secret, and the cookies that servers have set.
  cross_site,  // Only the tables that hold no secret. No cookie is sent or kept.
  none,        // It is not for a crawled site, so the cookies of its response are ignored too.
};

struct Request {
  std::string url;  // Canonical.
  // The user typed this host and port as a seed, by IP literal or as localhost, so the guard allows it.
  bool trusted = false;
  size_t max_body_bytes = 0;
  std::string if_none_match;
  std::string if_modified_since;
  std::string_view accept = accept_header(Destination::frame);
  std::string referer;
  std::string_view method = "GET";
  // These two are for a request that a browser has made, and must last until it ends.
  const HeaderList* headers = nullptr;
  std::string_view body;
  bool keep_headers = false;  // See Response::headers.
  bool keep_wire = false;     // Keep the request and the response head as they went, for the archive.
  // Called when the response head has arrived. If it is unset, every body is wanted.
  std::function<bool(const Response& head)> wants_body;
  // Returns how much longer to wait before sending to this address. It is called just before the request is
  // sent, and again after each wait, until it returns zero. The waits do not count against the deadline.
  std::function<Duration(const Address&)> hold_off;
  // Called once the request has been written to this address.
  std::function<void(const Address&)> sent;
  // Called when the connection was at fault, as when a kept-alive one turns out to be dead. It returns how
  // long to wait before sending again, or nothing if the request must fail instead. If it is unset, there is
  // no wait.
  std::function<std::optional<Duration>()> book_resend;
  Credentials credentials = Credentials::all;
  std::optional<uint64_t> handle;  // A number of the caller's choice, by which it can abandon the request.
};

struct Resolution {
  Failure failure = Failure::none;
  std::string error;
  std::optional<Address> address;  // The one that a fetch would try first; missing if only a proxy knows.
};

// What all event loops share: TLS roots and verified chains, the address guard, proxies and credentials.
// Throws UsageError if a file or proxy that the settings name is unusable.
class NetContext {
 public:
  explicit NetContext(const Settings& settings);
  ~NetContext();

  const std::string& user_agent() const;
  // CPU time spent in TLS handshakes so far, over all loops.
  Duration handshake_cpu_time() const;

  struct State;
  State& state() { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

// Fetches URLs on one event loop, with that loop's own DNS cache, idle connections and cookies. It follows no
// redirect and keeps no politeness delay: the caller decides what to ask for and when. Each callback runs
// exactly once, on the loop, and never before the call returns, unless the loop stops first.
//
// Destroy the Fetcher after the loop has stopped and before the loop itself. That abandons the requests in
// flight and shuts the loop down for good, so a loop has only one Fetcher.
class Fetcher {
 public:
  // Idle connections are closed, oldest first, to keep the open ones within `max_connections`.
  Fetcher(EventLoop& loop, NetContext& context, size_t max_connections);
  ~Fetcher();

  // Looks up the host of `url`. The guard is not applied here, but by every fetch.
  void resolve(std::string url, std::function<void(Resolution)> done);
  // A folder's URL is read from disk, so the caller must not ask for one on behalf of a page on the web.
  void fetch(Request request, std::function<void(Response&&)> done);
  // Makes a request time out at once. Returns false, and lets it go on, if that would waste a download.
  bool abandon(uint64_t handle);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Raises the open-file limit as far as allowed, and returns how many of `wanted` connections fit under it.
size_t fit_connections(size_t wanted);

}  // namespace weft
