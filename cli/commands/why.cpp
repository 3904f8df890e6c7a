#include <fmt/core.h>

#include "cli/run_crawl.hpp"
#include "core/text.hpp"
#include "core/url.hpp"
#include "engine/reader_settings.hpp"
#include "frontier/queue/explain.hpp"
#include "frontier/queue/peers.hpp"

namespace weft::cli {
namespace {

// Explains a URL without the crawl's settings. Only a walk keeps its URLs under keys that depend on them.
Explanation explain_without_settings(const std::filesystem::path& directory, const std::string& url) {
  Settings guess;
  guess.scope.mode = ScopeMode::walk;
  Explanation best{"never seen", "the crawl's settings can't be read, so its scope is not known"};
  for (const WalkGroup group : {WalkGroup::host, WalkGroup::site}) {
    guess.scope.walk_group = group;
    Explanation found = explain(directory, guess, url);
    if (found.path.size() > best.path.size()) best = std::move(found);
  }
  return best;
}

int why(const Arguments& arguments) {
  const std::filesystem::path directory = arguments.text("DIR");
  const std::optional<Settings> settings = reader_settings(directory);
  const auto explain_url = [&](const std::string& url) {
    return settings ? explain(directory, *settings, std::string(as_crawled(url, settings->render)))
                    : explain_without_settings(directory, url);
  };

  const Seed asked = require_seed(arguments.text("URL"), warn);
  Explanation found = explain_url(asked.url);
  if (asked.scheme_guessed && found.state != "fetched") {
    Explanation plain = explain_url(with_plain_scheme(asked.url));
    if (!plain.path.empty()) found = std::move(plain);
  }
  fmt::print("{}: {}\n", found.state, printable(found.reason));
  if (!found.path.empty()) fmt::print("Path from the seed:\n{}", found.cut ? "  ...\n" : "");
  for (const std::string& url : found.path) fmt::print("  {}\n", printable(url));
  if (!settings) return 0;
  const std::string& first = found.path.empty() ? asked.url : found.path.front();
  if (const uint32_t owner = shard_of(UrlView(first), settings->cluster.shards);
      owner != settings->cluster.shard && !found.cut)
    fmt::print("{} belongs to shard {}; ask its directory for the rest.\n", printable(first), owner);
  return 0;
}

}  // namespace

Command why_command() {
  return {"why",
          "Say what a crawl did about a URL, and how it got there",
          {{.name = "DIR", .help = "The crawl", .required = true},
           {.name = "URL", .help = "The URL to explain", .required = true}},
          why};
}

}  // namespace weft::cli
