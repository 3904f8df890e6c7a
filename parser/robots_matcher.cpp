#include "parser/robots_matcher.hpp"

#include <algorithm>
#include <tuple>

#include "parser/robots_pattern.hpp"

namespace weft {

RobotsMatcher::RobotsMatcher(std::span<const RobotsRule> rules) {
  entries_.reserve(rules.size());
  for (const RobotsRule& written : rules) add(written);
  sort_and_link();
  text_.shrink_to_fit();
  entries_.shrink_to_fit();
}

void RobotsMatcher::add(const RobotsRule& rule) {
  const std::string normalised = normalise_robots_pattern(rule.path);
  Entry& entry = entries_.emplace_back();
  entry.at = text_.size();
  entry.size = normalised.size();
  entry.prefix_size = std::min(normalised.find_first_of("*$"), normalised.size());
  entry.line = rule.line;
  entry.allow = rule.allow ? 1 : 0;
  text_ += normalised;
  if (normalised == rule.path) return;
  entry.written_size = rule.path.size();
  text_ += rule.path;
}

void RobotsMatcher::sort_and_link() {
  // A match walks from later entries to earlier ones, so the strongest rule of each prefix is sorted last.
  const auto key = [this](const Entry& entry) {
    return std::make_tuple(prefix(entry), entry.precedence(), pattern(entry));
  };
  std::stable_sort(entries_.begin(), entries_.end(),
                   [&](const Entry& a, const Entry& b) { return key(a) < key(b); });
  const auto same = [&](const Entry& a, const Entry& b) { return key(a) == key(b); };
  entries_.erase(std::unique(entries_.begin(), entries_.end(), same), entries_.end());

  for (uint32_t i = 1; i < entries_.size(); ++i) {
    uint32_t next = i - 1;
    while (next != none && !prefix(entries_[i]).starts_with(prefix(entries_[next])))
      next = entries_[next].next;
    entries_[i].next = next;
  }
}

RobotsRule RobotsMatcher::rule(const Entry& entry) const {
  const std::string_view written(text_.data() + entry.at + entry.size, entry.written_size);
  return {written.empty() ? pattern(entry) : written, entry.allow != 0, entry.line};
}

RobotsMatcher::Match RobotsMatcher::match(std::string_view target) const {
  if (entries_.empty()) return {};
  RobotsTarget subject(target);
  const std::string_view text = subject.text();
  const auto after = std::partition_point(entries_.begin(), entries_.end(),
                                          [&](const Entry& entry) { return prefix(entry) <= text; });
  if (after == entries_.begin()) return {};
  const std::string_view nearest = prefix(*(after - 1));
  const size_t shared =
      std::mismatch(text.begin(), text.end(), nearest.begin(), nearest.end()).first - text.begin();

  const Entry* best = nullptr;
  for (uint32_t i = after - entries_.begin() - 1; i != none; i = entries_[i].next) {
    const Entry& entry = entries_[i];
    if (entry.prefix_size > shared || (best != nullptr && entry.precedence() <= best->precedence())) continue;
    if (subject.matches(pattern(entry), entry.prefix_size)) best = &entry;
    if (subject.searched_bytes() > max_robots_search_bytes) return {.rule = {}, .gave_up = true};
  }
  return best == nullptr ? Match{} : Match{rule(*best)};
}

}  // namespace weft
