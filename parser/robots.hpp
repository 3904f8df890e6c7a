#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/time.hpp"
#include "parser/robots_matcher.hpp"

namespace weft {

// RFC 9309 2.5 asks for at least 500 KiB. Whole lines within this limit are read, and the rest ignored.
inline constexpr size_t max_robots_bytes = 1 << 20;

struct RobotsVerdict {
  bool allowed = true;
  std::string rule;   // The deciding rule, such as "Disallow: /x"; empty if none matched.
  uint32_t line = 0;  // Its line in the file.
};

// What one robots.txt says to one crawler, compiled once. A default-built one allows everything.
class RobotsRules {
 public:
  static RobotsRules parse(std::string_view file, std::string_view agent);

  // `target` is the path and query of a canonical URL.
  bool allows(std::string_view target) const;
  RobotsVerdict explain(std::string_view target) const;

  // A delay longer than a year is given as a year.
  std::optional<Duration> crawl_delay() const { return crawl_delay_; }
  // The Sitemap lines' URLs as written, so perhaps relative, without repeats.
  const std::vector<std::string>& sitemaps() const { return sitemaps_; }

  // A short robots.txt that gives any agent these same verdicts and crawl delay: the form that is cached.
  std::string compact() const;

 private:
  RobotsMatcher matcher_;
  std::optional<Duration> crawl_delay_;
  std::vector<std::string> sitemaps_;
};

}  // namespace weft
