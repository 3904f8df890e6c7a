#pragma once

#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>
#include <unordered_map>

#include "frontier/messages.hpp"
#include "parser/script_signs.hpp"

namespace weft::render {

// A page that has been fetched, and waits for a tab.
struct WaitingPage {
  Fetched fetched;
  std::string content_type;          // It names the encoding that the parser chose.
  std::optional<ScriptSigns> trial;  // See Policy::Choice::trial.
  uint8_t postponements = 0;
};

// The pages that wait for a tab. Hosts take turns. A host with many pages here must start no more jobs, and
// once the queue is over its budget that holds for every host that has any. The other hosts go on as ever,
// unless all pages are rendered or the queue is far over its budget. Any thread may use it.
class PageQueue {
 public:
  explicit PageQueue(bool takes_every_page) : takes_every_page_(takes_every_page) {}

  void push(WaitingPage page);
  // Takes a page of the host `preferred` if there is one, and otherwise of the host whose turn it is. Returns
  // nothing if `deadline` passes first, or once the queue is closed.
  std::optional<WaitingPage> take(std::optional<HostId> preferred, Instant deadline);
  // Waits until there is a page that no thread in take() will get. Returns false once the queue is closed.
  bool wait_for_spare_page();
  void close();

  bool holds_back(HostId host) const;
  bool has_host_other_than(HostId host) const;
  size_t size() const { return size_; }

 private:
  struct Line {
    std::deque<WaitingPage> pages;
    std::list<HostId>::iterator turn;
  };

  const bool takes_every_page_;
  mutable std::mutex mutex_;
  std::condition_variable arrived_;
  std::unordered_map<HostId, Line> lines_;
  std::list<HostId> turns_;
  std::atomic<size_t> size_ = 0;
  size_t bytes_ = 0;
  size_t takers_ = 0;
  bool closed_ = false;
};

}  // namespace weft::render
