#pragma once

#include <list>

#include "engine/render/page_queue.hpp"
#include "engine/render/policy.hpp"
#include "engine/render/resource_loader.hpp"

namespace weft::render {

// The renderer's latest figures, for the Monitor.
struct Report {
  size_t tabs = 0;
  size_t working_tabs = 0;  // They have a page, and don't wait for politeness.
  size_t waiting_pages = 0;
};

// Renders pages in headless Chromium, with a thread and a browser for each tab. A browser is only started
// when a page needs it. Any thread may use the renderer.
//
// A page comes from a parser thread, and goes back to one with its Rendering. Its job stays open meanwhile,
// so a page that is dropped here, by a stop or a crash, is still in its queue on disk.
class Renderer {
 public:
  // Throws UsageError if there is no browser.
  Renderer(const Settings& settings, const CrawlRules& rules, std::string user_agent, size_t tabs,
           Outlets outlets);
  ~Renderer() { stop(); }

  void submit(WaitingPage page) { queue_.push(std::move(page)); }
  void accept(ResourceResult result) { loader_.accept(std::move(result)); }
  bool holds_back(HostId host) const { return queue_.holds_back(host); }
  Policy& policy() { return policy_; }
  Report report() const;

  // Drops all pages, and returns when the browsers have ended.
  void stop();

 private:
  class Tab;

  struct TabThread {
    Alarm alarm;
    std::atomic<bool> is_working = false;
    std::thread thread;
  };

  const Settings& settings_;
  const CrawlRules& rules_;
  const std::string program_;
  const std::string user_agent_;
  const Outlets outlets_;
  Policy policy_;
  PageQueue queue_;
  std::atomic<bool> is_stopping_ = false;
  std::list<TabThread> tabs_;
  ResourceLoader loader_;
};

}  // namespace weft::render
