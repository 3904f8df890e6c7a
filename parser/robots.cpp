#include "parser/robots.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <unordered_set>

#include "core/ascii.hpp"
#include "core/product_token.hpp"
#include "core/text.hpp"
#include "parser/text_file.hpp"

namespace weft {
namespace {

constexpr Duration max_crawl_delay = std::chrono::days(365);
constexpr size_t max_compact_head_bytes = 64;

enum class Key { other, user_agent, allow, disallow, crawl_delay, sitemap };

// The keys of a robots.txt, with the misspellings that sites use (RFC 9309 2.2.4 allows such leniency).
constexpr auto keys = std::to_array<std::pair<std::string_view, Key>>({
    {"disallow", Key::disallow},
    {"allow", Key::allow},
    {"user-agent", Key::user_agent},
    {"sitemap", Key::sitemap},
    {"crawl-delay", Key::crawl_delay},
    {"useragent", Key::user_agent},
    {"user agent", Key::user_agent},
    {"dissallow", Key::disallow},
    {"dissalow", Key::disallow},
    {"disalow", Key::disallow},
    {"diasllow", Key::disallow},
    {"disallaw", Key::disallow},
    {"desallow", Key::disallow},
    {"site-map", Key::sitemap},
    {"crawl delay", Key::crawl_delay},
});

struct Directive {
  Key key = Key::other;
  std::string_view value;
};

Directive parse_line(std::string_view line) {
  line = trim_blanks(line.substr(0, line.find('#')));
  for (const auto& [name, key] : keys) {
    if (!ascii::istarts_with(line, name)) continue;
    const std::string_view rest = line.substr(name.size());
    const std::string_view value = ascii::trim(rest);
    if (value.starts_with(':')) return {key, trim_blanks(value.substr(1))};
    // A line of two words is taken for a directive that lacks its colon. A longer line is prose.
    if (value.size() < rest.size() && value.find_first_of(" \t") == std::string_view::npos)
      return {key, value};
  }
  return {};
}

// "weft", "Weft/1.0" and "weft (the crawler)" name weft; "weft-news" does not.
bool names(std::string_view value, std::string_view agent) {
  if (agent.empty() || !ascii::istarts_with(value, agent)) return false;
  return value.size() == agent.size() || !in_product_token(value[agent.size()]);
}

bool names_everyone(std::string_view value) { return value.substr(0, value.find_first_of(" \t")) == "*"; }

std::optional<Duration> parse_delay(std::string_view value) {
  if (value.starts_with('+')) value.remove_prefix(1);
  if (value.empty() || !(ascii::is_digit(value.front()) || value.front() == '.')) return std::nullopt;
  double seconds = to_seconds(max_crawl_delay);  // from_chars leaves this if the number is out of range.
  if (std::from_chars(value.data(), value.data() + value.size(), seconds).ec == std::errc::invalid_argument)
    return std::nullopt;
  const std::chrono::duration<double> delay(std::min(seconds, to_seconds(max_crawl_delay)));
  return std::chrono::round<std::chrono::milliseconds>(delay);
}

std::string_view rule_key(const RobotsRule& rule) { return rule.allow ? "Allow:" : "Disallow:"; }

// Merges all the groups that address one audience: our agent, or "*" (RFC 9309 2.2.1).
//
// Only a rule ends a run of User-agent lines (2.2.4), but a Crawl-delay belongs to the lines just above it.
class Audience {
 public:
  void on_user_agent(bool addressed) {
    takes_rules_ = addressed || (takes_rules_ && last_ != Key::allow);
    takes_delay_ = addressed || (takes_delay_ && last_ == Key::user_agent);
    mentioned_ = mentioned_ || addressed;
    last_ = Key::user_agent;
  }

  void on_rule(const RobotsRule& rule) {
    last_ = Key::allow;
    if (!takes_rules_ || !(rule.path.starts_with('/') || rule.path.starts_with('*'))) return;
    // RobotsRules::compact() writes the rules as a robots.txt, which must fit the size limit too.
    compact_bytes_ += rule_key(rule).size() + rule.path.size() + 1;
    if (compact_bytes_ < max_robots_bytes) rules_.push_back(rule);
  }

  void on_delay(std::optional<Duration> delay) {
    if (last_ == Key::user_agent) last_ = Key::crawl_delay;
    if (takes_delay_) delay_ = std::max(delay_, delay);
  }

  bool mentioned() const { return mentioned_; }
  const std::vector<RobotsRule>& rules() const { return rules_; }
  std::optional<Duration> delay() const { return delay_; }

 private:
  Key last_ = Key::other;  // Either kind of rule counts as `allow`.
  bool takes_rules_ = false;
  bool takes_delay_ = false;
  bool mentioned_ = false;
  size_t compact_bytes_ = max_compact_head_bytes;
  std::vector<RobotsRule> rules_;
  std::optional<Duration> delay_;
};

// Drops the last line of a file that reaches the size limit, because the fetcher may have cut that line
// short.
std::string_view readable_part(std::string_view file, std::string& storage) {
  const std::string_view text = published_text(file.substr(0, max_robots_bytes), storage);
  return file.size() < max_robots_bytes ? text : text.substr(0, text.find_last_of("\r\n") + 1);
}

RobotsMatcher::Match decide(const RobotsMatcher& matcher, std::string_view target) {
  return target == "/robots.txt" ? RobotsMatcher::Match{} : matcher.match(target);  // RFC 9309 2.2.2
}

}  // namespace

RobotsRules RobotsRules::parse(std::string_view file, std::string_view agent) {
  const std::string_view token = product_token(agent);
  RobotsRules result;
  Audience us;
  Audience everyone;
  std::unordered_set<std::string_view> sitemaps;
  std::string storage;
  std::string_view rest = readable_part(file, storage);
  for (uint32_t line = 1; !rest.empty(); ++line) {
    const auto [key, value] = parse_line(take_line(rest));
    if (key == Key::user_agent) {
      us.on_user_agent(names(value, token));
      everyone.on_user_agent(names_everyone(value));
    } else if (key == Key::allow || key == Key::disallow) {
      for (Audience* audience : {&us, &everyone}) audience->on_rule({value, key == Key::allow, line});
    } else if (key == Key::crawl_delay) {
      for (Audience* audience : {&us, &everyone}) audience->on_delay(parse_delay(value));
    } else if (key == Key::sitemap && !value.empty() && sitemaps.insert(value).second) {
      result.sitemaps_.emplace_back(value);
    }
  }
  const Audience& chosen = us.mentioned() ? us : everyone;
  result.matcher_ = RobotsMatcher(chosen.rules());
  result.crawl_delay_ = chosen.delay();
  return result;
}

bool RobotsRules::allows(std::string_view target) const { return decide(matcher_, target).rule.allow; }

RobotsVerdict RobotsRules::explain(std::string_view target) const {
  const auto [rule, gave_up] = decide(matcher_, target);
  if (gave_up) return {false, "too many wildcard rules to check"};
  if (rule.path.empty()) return {};
  return {rule.allow, fmt::format("{} {}", rule_key(rule), to_valid_utf8(rule.path)), rule.line};
}

std::string RobotsRules::compact() const {
  std::string file = "User-agent:*\n";
  if (crawl_delay_) file += fmt::format("Crawl-delay:{:.3f}\n", to_seconds(*crawl_delay_));
  for (size_t i = 0; i < matcher_.size(); ++i)
    file.append(rule_key(matcher_[i])).append(matcher_[i].path) += '\n';
  return file;
}

}  // namespace weft
