#include "engine/render/page_queue.hpp"

namespace weft::render {
namespace {

constexpr size_t most_pages_per_host = 64;
constexpr size_t queue_budget_bytes = 64 << 20;
constexpr size_t most_queued_bytes = 4 * queue_budget_bytes;
// What waits here is fetched again after a stop, so there must not be too many pages, however small.
constexpr size_t least_page_weight_bytes = 64 << 10;

size_t weight_of(const WaitingPage& page) {
  const Response& response = page.fetched.response;
  return std::max(least_page_weight_bytes, response.body.capacity());
}

}  // namespace

void PageQueue::push(WaitingPage page) {
  const HostId host = host_id(UrlView(page.fetched.job.url).host());
  const std::lock_guard lock(mutex_);
  Line& line = lines_[host];
  if (line.pages.empty()) line.turn = turns_.insert(turns_.end(), host);
  bytes_ += weight_of(line.pages.emplace_back(std::move(page)));
  ++size_;
  arrived_.notify_all();
}

std::optional<WaitingPage> PageQueue::take(std::optional<HostId> preferred, Instant deadline) {
  std::unique_lock lock(mutex_);
  ++takers_;
  arrived_.wait_until(lock, deadline, [&] { return closed_ || size_ > 0; });
  --takers_;
  if (closed_ || size_ == 0) return std::nullopt;
  const HostId host = preferred && lines_.contains(*preferred) ? *preferred : turns_.front();
  Line& line = lines_.at(host);
  WaitingPage page = std::move(line.pages.front());
  line.pages.pop_front();
  turns_.splice(turns_.end(), turns_, line.turn);
  if (line.pages.empty()) {
    turns_.pop_back();
    lines_.erase(host);
  }
  bytes_ -= weight_of(page);
  --size_;
  return page;
}

bool PageQueue::wait_for_spare_page() {
  std::unique_lock lock(mutex_);
  arrived_.wait(lock, [&] { return closed_ || size_ > takers_; });
  return !closed_;
}

void PageQueue::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  arrived_.notify_all();
}

bool PageQueue::holds_back(HostId host) const {
  if (size_ == 0) return false;
  const std::lock_guard lock(mutex_);
  const auto line = lines_.find(host);
  if (line == lines_.end()) return bytes_ >= (takes_every_page_ ? queue_budget_bytes : most_queued_bytes);
  return bytes_ >= queue_budget_bytes || line->second.pages.size() >= most_pages_per_host;
}

bool PageQueue::has_host_other_than(HostId host) const {
  const std::lock_guard lock(mutex_);
  return lines_.size() > lines_.count(host);
}

}  // namespace weft::render
