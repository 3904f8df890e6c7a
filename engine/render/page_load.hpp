#pragma once

#include "core/rendering.hpp"
#include "engine/render/page_traffic.hpp"

namespace weft::render {

// Renders one page in a browser's tab.
//
// The page runs on virtual time: whenever it has nothing to do and waits for no response, its clock jumps to
// its next timer. So five seconds of timers cost no waiting, and a polite wait for a response sets off none
// of the page's own time-outs. The page is done when a frame and another second of timers add nothing to it.
class PageLoad {
 public:
  // It is called again and again with how long the page has waited for politeness since its last response,
  // which is zero if it does not wait. It returns true if the page should give up its tab.
  using ShouldYield = std::function<bool(Duration waited)>;

  PageLoad(const TabContext& context, Browser& browser, const std::string& url, Answer document,
           ShouldYield should_yield);

  // Returns nothing if the page has given up its tab. Throws Stopping.
  std::optional<Rendering> run();
  // Whether the browser is fit for another page.
  bool leaves_browser_sound() const { return is_sound_; }

 private:
  struct TimedOut {};
  struct Yielded {};

  void load();
  bool settle(Duration virtual_time, bool scrolls);
  void run_timers(Duration virtual_time);
  void wait_for_other_threads();
  void wait_for_selector();
  void rescue();
  void finish();

  json::value evaluate(const std::string& expression);
  json::value call(std::string_view method, json::object parameters);
  void idle_for(Duration time);
  std::optional<Message> step();
  void handle(const Message& event);

  const RenderSettings& settings_;
  const size_t most_bytes_;
  Browser& browser_;
  const std::string& url_;
  PageTraffic traffic_;
  ShouldYield should_yield_;

  Duration time_left_;
  Instant last_step_ = Clock::now();
  Duration waited_{};
  int64_t world_ = 0;  // The id of the probe's isolated world, or 0 if the document has none yet.
  bool timers_are_done_ = false;
  bool has_workers_ = false;
  bool awaits_selector_ = false;
  bool is_sound_ = false;
  Rendering result_;
};

}  // namespace weft::render
