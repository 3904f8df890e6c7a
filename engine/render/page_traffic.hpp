#pragma once

#include <list>
#include <map>
#include <set>

#include "engine/render/browser.hpp"
#include "engine/render/resource_loader.hpp"

namespace weft::render {

// What all the pages of one tab's thread work with.
struct TabContext {
  const Settings& settings;
  const CrawlRules& rules;
  ResourceLoader& loader;
  const Alarm& alarm;
};

// Answers every request that one page makes, and those of its frames and workers. The page itself is answered
// with the body that the crawl has fetched, and the tab is never let go anywhere else.
class PageTraffic {
 public:
  PageTraffic(const TabContext& context, Browser& browser, std::string url, Answer document);
  PageTraffic(const PageTraffic&) = delete;
  ~PageTraffic();

  void handle(const Message& event);
  // Gives the browser the responses that have come. Returns whether there were any.
  bool deliver();
  // From now on, every request is refused.
  void close() { is_closed_ = true; }

  bool is_idle() const { return waiting_.empty(); }
  // Whether the page waits for responses, but only for politeness or for what an archive wants.
  bool stops_clock() const;
  // A URL that the page needs and whose request is under way, or an empty view.
  std::string_view url_in_flight() const;
  size_t requests() const { return requests_; }

  const std::string& redirect_to() const { return redirect_to_; }
  const std::optional<Rendering::Lack>& lack() const { return lack_; }

 private:
  struct Waiting {
    std::string id;
    std::string url;
    std::string kind;  // See ResourceLoader::patience_for().
    Use use = Use::other;
    bool is_own = false;  // See Rendering::Lack.
    std::shared_ptr<Load> load;
    std::optional<Instant> stalls_at;  // It is set while the request is under way.
  };

  struct Repeated {
    size_t times = 0;
    std::shared_ptr<Load> last;
  };

  void note_navigation(const json::value& event);
  void intercept(const json::value& event);
  bool admits_navigation(const std::string& id, const std::string& frame, const BrowserRequest& request);
  std::string_view url_of(const std::string& frame) const;
  std::string refusal(const BrowserRequest& request, std::string_view asker);
  std::shared_ptr<Load> start_load(BrowserRequest request, std::string_view asker);
  bool has_stalled(Waiting& request);
  void settle(const Waiting& request, const Answer& answer);
  void respond(const std::string& id, const Answer& answer);

  const TabContext& context_;
  Browser& browser_;
  const std::string url_;
  std::optional<Answer> document_;  // It is set until the browser has asked for it.
  bool is_closed_ = false;
  bool may_reload_ = false;
  size_t reloads_ = 0;
  size_t requests_ = 0;
  size_t data_requests_ = 0;
  std::list<Waiting> waiting_;
  std::map<uint64_t, Repeated> repeated_;          // By a hash of the request.
  std::map<std::string, std::string> frame_urls_;  // By the frame's id.
  std::set<std::string> submitting_frames_;
  std::set<std::string> stalled_kinds_;
  std::string redirect_to_;
  std::optional<Rendering::Lack> lack_;
};

}  // namespace weft::render
