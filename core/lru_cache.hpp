#pragma once

#include <list>
#include <string>
#include <string_view>
#include <unordered_map>

namespace weft {

// A map from text that holds at most `capacity` entries, and drops the least recently used to make room.
template <typename Value>
class LruCache {
 public:
  explicit LruCache(size_t capacity) : capacity_(capacity) {}
  LruCache(const LruCache&) = delete;

  Value* find(std::string_view key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return &found->second->second;
  }

  Value& operator[](std::string_view key) {
    if (Value* value = find(key)) return *value;
    if (entries_.size() == capacity_) pop_oldest();
    entries_.emplace_front(key, Value());
    index_.emplace(entries_.front().first, entries_.begin());
    return entries_.front().second;
  }

  Value pop_oldest() {
    Value value = std::move(entries_.back().second);
    index_.erase(entries_.back().first);
    entries_.pop_back();
    return value;
  }

  void clear() {
    index_.clear();
    entries_.clear();
  }

  bool empty() const { return entries_.empty(); }

 private:
  using Entries = std::list<std::pair<std::string, Value>>;

  size_t capacity_;
  Entries entries_;
  std::unordered_map<std::string_view, typename Entries::iterator> index_;
};

}  // namespace weft
