#pragma once

#include <atomic>
#include <cstdint>
#include <span>

namespace weft::synthetic {

struct Counters {
  std::atomic<bool> ready;
  std::atomic<uint64_t> connections;
  std::atomic<uint64_t> open;
  std::atomic<uint64_t> peak_open;
  std::atomic<uint64_t> full_handshakes;
  std::atomic<uint64_t> resumed_handshakes;
  std::atomic<uint64_t> page_requests;
  std::atomic<uint64_t> forbidden_requests;
  std::atomic<uint64_t> bytes_sent;  // Not counting TLS.
};

// The server's own account of what it was asked, in memory that stays shared after a fork.
class Tally {
 public:
  explicit Tally(uint64_t pages);
  Tally(const Tally&) = delete;
  ~Tally();

  Counters& counters() const { return *counters_; }
  // How often each page was requested, indexed by Layout::index_of.
  std::span<std::atomic<uint8_t>> requests_by_page() const { return requests_by_page_; }

 private:
  Counters* counters_;
  std::span<std::atomic<uint8_t>> requests_by_page_;
};

}  // namespace weft::synthetic
