#pragma once

#include <functional>

#include "engine/render/alarm.hpp"
#include "engine/render/browser_process.hpp"
#include "engine/render/devtools.hpp"

namespace weft::render {

// The crawl is stopping.
struct Stopping {};

// A browser with one tab. A browser for each tab costs some memory, but then a page that hangs or crashes
// harms no other. Its functions throw BrowserLost, and Stopping once `is_stopping` is set and `alarm` has
// rung. It belongs to the thread that made it.
class Browser {
 public:
  // Throws Error, which says why, if the browser does not come up.
  Browser(const std::string& program, const std::string& user_agent, const Alarm& alarm,
          const std::atomic<bool>& is_stopping);

  // Makes the tab ready for a page of this origin. A tab is kept for one origin's pages, since it then has
  // their scripts compiled. Any other origin gets a new one, with storage of its own.
  void prepare_tab(std::string_view origin);
  // Sees to it that the next page gets a new tab.
  void spoil_tab() { origin_.clear(); }
  // Whether an earlier page has run in this browser.
  bool is_used() const { return is_used_; }
  // The id of the tab's main frame.
  const std::string& frame() const { return target_; }

  // Sends a command to the tab, and returns its id.
  int64_t send(std::string_view method, json::object parameters = {});
  // Waits for a message. Returns nothing once the time is up, or the alarm has rung.
  std::optional<Message> receive(Duration most);

 private:
  json::value call(std::string_view method, json::object parameters = {}, std::string_view session = {});
  json::value await(const std::function<bool(const Message&)>& is_awaited);
  void start_virtual_time();

  BrowserProcess process_;
  DevTools devtools_{process_.socket()};
  const Alarm& alarm_;
  const std::atomic<bool>& is_stopping_;
  std::string context_;
  std::string target_;
  std::string session_;
  std::string origin_;
  size_t pages_in_tab_ = 0;
  bool is_used_ = false;
};

}  // namespace weft::render
