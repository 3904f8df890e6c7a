#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

// The most bytes that the wildcards of one robots.txt may scan for one URL. Only a file that was built to be
// slow comes near it.
inline constexpr size_t max_robots_search_bytes = 4 << 20;

struct RobotsRule {
  std::string_view path;  // As written.
  bool allow = false;
  uint32_t line = 0;
};

// Finds the rule that decides a URL: the longest that matches, and Allow on a tie (RFC 9309 2.2.2).
//
// Rules are sorted by their prefix, the part before any wildcard, and each links to the nearest earlier rule
// whose prefix is a prefix of its own. One binary search thus finds a chain that holds every candidate.
class RobotsMatcher {
 public:
  struct Match {
    RobotsRule rule{.allow = true};  // Its path is empty if no rule matched. Borrows from the matcher.
    bool gave_up = false;            // The search limit was passed, and the URL counts as disallowed.
  };

  RobotsMatcher() = default;
  explicit RobotsMatcher(std::span<const RobotsRule> rules);

  Match match(std::string_view target) const;

  size_t size() const { return entries_.size(); }
  RobotsRule operator[](size_t index) const { return rule(entries_[index]); }

 private:
  static constexpr uint32_t none = UINT32_MAX;

  struct Entry {
    uint32_t at = 0;  // Where the normalised pattern starts in text_.
    uint32_t size = 0;
    uint32_t prefix_size = 0;
    // The size of the path as written, which follows the pattern in text_. Zero if the two are the same.
    uint32_t written_size = 0;
    uint32_t next = none;
    uint32_t line : 31 = 0;
    uint32_t allow : 1 = 0;

    uint32_t precedence() const { return size * 2 + allow; }
  };

  std::string_view pattern(const Entry& entry) const { return {text_.data() + entry.at, entry.size}; }
  std::string_view prefix(const Entry& entry) const { return {text_.data() + entry.at, entry.prefix_size}; }
  RobotsRule rule(const Entry& entry) const;
  void add(const RobotsRule& rule);
  void sort_and_link();

  std::string text_;
  std::vector<Entry> entries_;
};

}  // namespace weft
