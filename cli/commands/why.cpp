#include <fmt/core.h>

#include "cli/run_crawl.hpp"
#include "core/text.hpp"
#include "core/url.hpp"
#include "frontier/queue/explain.hpp"
#include "frontier/queue/peers.hpp"

namespace weft::cli {
namespace {

int why(const Arguments& arguments) {
  const std::filesystem::path directory = arguments.text("DIR");
  const Settings settings = stored_settings(directory);

  const Seed asked = require_seed(arguments.text("URL"), warn);
  Explanation found = explain(directory, settings, asked.url);
  if (asked.scheme_guessed && found.state != "fetched") {
    Explanation plain = explain(directory, settings, with_plain_scheme(asked.url));
    if (!plain.path.empty()) found = std::move(plain);
  }
  fmt::print("{}: {}\n", found.state, printable(found.reason));
  if (!found.path.empty()) fmt::print("Path from the seed:\n{}", found.cut ? "  ...\n" : "");
  for (const std::string& url : found.path) fmt::print("  {}\n", printable(url));
  const std::string& first = found.path.empty() ? asked.url : found.path.front();
  if (const uint32_t owner = shard_of(UrlView(first), settings.cluster.shards);
      owner != settings.cluster.shard && !found.cut)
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
