#pragma once

#include <cstddef>
#include <utility>

namespace weft::net {

// Counts one socket in a loop's total of open sockets, for as long as this object lives.
class SocketCount {
 public:
  SocketCount() = default;
  explicit SocketCount(size_t& total) : total_(&total) { ++total; }
  SocketCount(SocketCount&& other) noexcept : total_(std::exchange(other.total_, nullptr)) {}
  SocketCount& operator=(SocketCount other) noexcept {
    std::swap(total_, other.total_);
    return *this;
  }
  ~SocketCount() {
    if (total_ != nullptr) --*total_;
  }

 private:
  size_t* total_ = nullptr;
};

}  // namespace weft::net
