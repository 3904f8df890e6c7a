#include "parser/robots.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/run_crawl.hpp"
#include "cli/saved_file.hpp"
#include "core/product_token.hpp"
#include "core/settings.hpp"
#include "core/text.hpp"

namespace weft::cli {
namespace {

// robots.txt rules see only a URL's path and query, so the user may give just those.
Url target_argument(const std::string& text) {
  const bool path_alone = text.empty() || text.starts_with('/');
  return url_argument(path_alone ? "http://localhost" + text : text);
}

std::string reason(const RobotsVerdict& verdict, std::string_view target) {
  if (verdict.line != 0) return fmt::format("line {}: {}", verdict.line, printable(verdict.rule));
  if (!verdict.rule.empty()) return verdict.rule;
  return target == "/robots.txt" ? "robots.txt itself is always allowed" : "no rule matches";
}

int run_robots(const Arguments& arguments) {
  const Url url = target_argument(arguments.text("URL"));
  const std::string agent = arguments.text("--agent", PolitenessSettings().agent);
  const std::string file = read_saved_file(arguments.text("FILE"), max_robots_bytes + 1);
  const RobotsRules rules = RobotsRules::parse(file, agent);
  const RobotsVerdict verdict = rules.explain(url.view().target());
  fmt::print("{}\n{}\n", verdict.allowed ? "allowed" : "disallowed", reason(verdict, url.view().target()));
  if (const auto delay = rules.crawl_delay()) fmt::print("Crawl-delay: {}\n", to_seconds(*delay));
  std::fflush(stdout);
  if (file.size() > max_robots_bytes)
    warn(fmt::format("only the first {} MiB of a robots.txt is read", max_robots_bytes >> 20));
  if (product_token(agent).empty())
    warn(fmt::format("'{}' is not a name of letters, - and _ (RFC 9309 2.2.1), so only the * group applies",
                     agent));
  return 0;
}

}  // namespace

Command robots_command() {
  return {"robots",
          "Say whether a robots.txt file allows a URL",
          {{.name = "FILE", .help = "A saved robots.txt, or - for standard input", .required = true},
           {.name = "URL", .help = "The URL, or just its path", .required = true},
           {.name = "--agent", .value = "NAME", .help = "The crawler's name (weft)"}},
          run_robots};
}

}  // namespace weft::cli
