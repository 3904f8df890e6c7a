#pragma once

#include <exception>
#include <functional>
#include <thread>
#include <unordered_map>

#include "core/lru_cache.hpp"
#include "core/mailbox.hpp"
#include "engine/render/alarm.hpp"
#include "engine/render/request_rules.hpp"
#include "frontier/messages.hpp"
#include "store/warc/recorder.hpp"

namespace weft::render {

// Where the renderer's threads send their work. Any of them may call these.
struct Outlets {
  std::function<void(ResourceJob)> request;
  std::function<void(warc::Capture)> archive;
  std::function<void(Fetched)> finish;
  std::function<void(std::exception_ptr)> fail;
};

// A response in the form that the browser takes.
struct Answer {
  uint16_t status = 0;  // It is 0 if the request must fail.
  HeaderList headers;
  std::string body_base64;
  std::string problem;  // What went wrong, if anything.
  Rendering::Lack::Cause cause = Rendering::Lack::Cause::forbidden;
};

// One request to a server, which several tabs may wait for.
struct Load {
  std::shared_ptr<ResourceRequest> request;
  bool is_shared = false;
  std::atomic<bool> is_done = false;
  std::shared_ptr<const Answer> answer;  // Read it only once `is_done`.

  // Call this when a page that waited for the load has ended.
  void abandon() const {
    if (!is_shared) request->is_abandoned = true;
  }
};

// Gets what the tabs ask for from a cache that they all share, or else from the crawl's own schedulers. Its
// thread decodes and archives the responses. Any thread may use it.
class ResourceLoader {
 public:
  ResourceLoader(const Settings& settings, const Outlets& outlets);
  ~ResourceLoader();

  // `alarm` rings when the load is done, unless it is so already. The alarm must outlast this loader.
  std::shared_ptr<Load> load(BrowserRequest request, std::string_view page, bool is_cross_site,
                             const Alarm& alarm);
  // How long a page waits for an answer once its request is under way. Requests are of one `kind` if they
  // differ only in their queries. A kind that has kept pages waiting in vain, as a long poll does, gets
  // little time.
  Duration patience_for(std::string_view kind);
  void note_stall(std::string_view kind);

  void accept(ResourceResult result) { results_.post(std::move(result), 0); }

 private:
  struct Pending {
    std::shared_ptr<Load> load;
    BrowserRequest asked;
    std::string key;
    std::vector<const Alarm*> alarms;
  };

  struct Cached {
    std::shared_ptr<const Answer> answer;
    Instant until;
    size_t bytes = 0;
  };

  struct Stalls {
    size_t count = 0;
    Instant since;
  };

  void work();
  void publish(const ResourceResult& result, Answer answer);
  void cache(const std::string& key, Answer answer, Duration time);

  const Settings& settings_;
  const Outlets& outlets_;
  Mailbox<ResourceResult> results_{1};  // The tabs bound it, since each waits for its own.

  std::mutex mutex_;
  std::unordered_map<const ResourceRequest*, Pending> pending_;
  std::unordered_map<std::string, const ResourceRequest*>
      shared_;  // Those of `pending_` that others may join.
  LruCache<Cached> cache_{SIZE_MAX};
  size_t cached_bytes_ = 0;
  LruCache<Stalls> stalls_{1000};
  std::thread thread_;
};

}  // namespace weft::render
