#include <fmt/core.h>

#include "cli/bench/figures.hpp"
#include "cli/bench/synthetic_crawl.hpp"
#include "cli/run_crawl.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/config/quantity.hpp"

namespace weft::cli {
namespace {

constexpr size_t crawler_cores_per_server_thread = 4;

template <typename Value>
Value parsed(const Arguments& arguments, const std::string& flag, Value otherwise,
             std::optional<Value> (*parse)(std::string_view), std::string_view example) {
  if (!arguments.has(flag)) return otherwise;
  if (const std::optional<Value> value = parse(arguments.text(flag))) return *value;
  throw UsageError(fmt::format("{} takes a value such as {}, not '{}'", flag, example, arguments.text(flag)));
}

synthetic::WebOptions web_options(const Arguments& arguments, const CoreSplit& cores) {
  synthetic::WebOptions web;
  web.hosts = arguments.number("--hosts", web.hosts);
  web.pages = arguments.number("--pages", std::max(web.pages, web.hosts));
  if (!arguments.has("--hosts")) web.hosts = std::clamp<uint64_t>(web.pages, 1, web.hosts);
  web.style.bytes = parsed(arguments, "--page-size", web.style.bytes, config::parse_size, "240kB");
  web.style.cross_host_percent = arguments.number("--cross-host", web.style.cross_host_percent);
  web.style.gzip = arguments.has("--gzip");
  web.tls = arguments.has("--tls");
  web.close = arguments.has("--close");
  web.latency = parsed(arguments, "--latency", web.latency, parse_duration, "50ms");
  web.threads = 1 + cores.crawler.size() / crawler_cores_per_server_thread;
  web.cores = cores.server;
  return web;
}

std::vector<std::string> overrides(const Arguments& arguments) {
  std::vector<std::string> list = arguments.list("--set");
  list.insert(list.begin(), "politeness.delay=0");
  if (arguments.has("--delay")) list.push_back("politeness.delay=" + arguments.text("--delay"));
  if (arguments.has("--connections")) list.push_back("fetch.connections=" + arguments.text("--connections"));
  return list;
}

int bench(const Arguments& arguments) {
  const CoreSplit cores = split_cores(arguments.number("--cores", 0));
  const synthetic::WebOptions options = web_options(arguments, cores);
  load_config({{}, overrides(arguments)}, [](const std::string&) {});  // Refuses a mistake at once.
  const SyntheticCrawl site(options);
  synthetic::run_on_cores(cores.crawler);
  fmt::print(stderr, "Crawling {} pages on {} hosts, served over loopback by another process.\n",
             with_commas(options.pages), with_commas(options.hosts));

  const SignalGuard signals;
  Crawl crawl(site.config(output_directory(arguments), overrides(arguments)));
  Meter meter(site.web());
  const CrawlSummary summary = run_with_progress(crawl, signals);
  const Measurement measured = meter.finish();
  if (summary.ending == Ending::stopped) return signals.exit_status(summary);

  site.verify(crawl.settings().output);
  const Figures figures =
      figures_of({options, site.web().tally().counters(), crawl.settings(), cores, summary, measured});
  fmt::print("{}", arguments.has("--json") ? to_json(figures) : to_text(figures));
  return 0;
}

}  // namespace

Command bench_command() {
  return {
      "bench",
      "Measure a crawl of a built-in synthetic web",
      {{.name = "--hosts", .value = "N", .help = "Hosts, each with its own name and address (default: 100)"},
       {.name = "--pages", .value = "N", .help = "Pages over all hosts (default: 20000)"},
       {.name = "--page-size", .value = "SIZE", .help = "Before compression (default: 32kB)"},
       {.name = "--cross-host", .value = "PERCENT", .help = "Links that lead to other hosts (default: 10)"},
       {.name = "--latency",
        .value = "DURATION",
        .help = "The server's wait before each response (default: 0)"},
       {.name = "--tls", .help = "Serve HTTPS, with a certificate for each host"},
       {.name = "--gzip", .help = "Serve pages compressed"},
       {.name = "--close", .help = "Close the connection after each response"},
       {.name = "--delay", .value = "DURATION", .help = "The wait between requests to a host (default: 0)"},
       {.name = "--connections", .value = "N", .help = "Short for --set fetch.connections=N"},
       {.name = "--cores",
        .value = "N",
        .help = "Crawl on N cores, and serve on the rest (default: share all)"},
       {.name = "--output", .value = "DIR", .help = "Keep the crawl there", .letter = 'o'},
       set_parameter(),
       {.name = "--json", .help = "Print one JSON object"}},
      bench};
}

}  // namespace weft::cli
