#pragma once

#include <atomic>
#include <memory>

#include "core/response.hpp"

namespace weft {

// What a page in the browser asks for: a script, a style sheet, its data or a frame.
struct ResourceRequest {
  std::string url;
  std::string method;
  HeaderList headers;
  std::string body;
  bool is_cross_site = false;  // Another site asks for it, so it goes without cookies and secrets.
  bool is_frame = false;

  // The event loop and the tab that waits tell each other these.
  std::atomic<bool> is_in_flight = false;
  std::atomic<bool> is_abandoned = false;
};

// A ResourceRequest on its way through the writer to the scheduler of its host, where it goes before the
// host's other jobs. It gets no record, and nothing of it is stored, since its page stays queued until it is
// rendered.
struct ResourceJob {
  std::shared_ptr<ResourceRequest> request;
  bool trusted = false;  // See FetchJob.
  // In a cluster, a host that belongs to another shard may be asked by all of them. This is then their
  // number.
  uint32_t shards_asking = 1;
  uint8_t attempts = 0;  // How many attempts have failed.
};

// How a ResourceJob ended. If no request was made, the response has only an error.
struct ResourceResult {
  std::shared_ptr<ResourceRequest> request;
  Response response;
  bool is_forbidden = false;  // robots.txt or the address guard keeps it out.
};

}  // namespace weft
