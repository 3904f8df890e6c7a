#include <fmt/core.h>

#include <cstdlib>

#include "cli/domain_group.hpp"
#include "cli/seed_arguments.hpp"
#include "core/text.hpp"
#include "reports/domains/formats.hpp"
#include "store/crawl_reader.hpp"
#include "store/directory.hpp"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;
using reports::DomainFormat;

std::unique_ptr<Crawl> make_crawl(const Config& config, bool temporary) {
  try {
    return std::make_unique<Crawl>(config);
  } catch (const std::exception&) {
    if (temporary) fs::remove_all(config.settings.output);
    throw;
  }
}

reports::DomainGraph read_graph(const std::vector<std::string>& directories, WalkGroup group) {
  reports::DomainGraph graph(group);
  for (const std::string& directory : directories)
    CrawlReader(directory).scan([&](const Record& record) { graph.add(record); });
  return graph;
}

// Prints the tree or graph, and returns a line of totals for the caller to show.
std::string print_domains(const Arguments& arguments, const reports::DomainGraph& graph) {
  const reports::DomainTree tree(graph,
                                 std::min<uint64_t>(arguments.number("--depth", UINT32_MAX), UINT32_MAX));
  const std::string name = arguments.text("--format");
  const DomainFormat format = name == "json"  ? DomainFormat::json
                              : name == "dot" ? DomainFormat::dot
                                              : DomainFormat::tree;
  fmt::print("{}", arguments.has("--graph") ? format_graph(tree, format) : format_tree(tree, format));
  std::fflush(stdout);
  return describe_totals(tree);
}

int show_crawl(const Arguments& arguments) {
  if (arguments.has("--output") || arguments.has("--set") || arguments.has("--config"))
    throw UsageError("-o, -c and --set are for a new walk, from a URL; `weft resume` goes on with one");
  const std::vector<std::string> directories = arguments.list("URL");
  const reports::DomainGraph graph = read_graph(directories, domain_group(arguments, directories[0]));
  fmt::print(stderr, "{}\n", print_domains(arguments, graph));
  return 0;
}

Config walk_config(const Arguments& arguments) {
  std::vector<std::string> overrides = arguments.list("--set");
  overrides.emplace_back("scope.mode=walk");
  if (arguments.has("--depth"))
    overrides.push_back(fmt::format("scope.max_depth={}", arguments.number("--depth", 0)));
  if (arguments.has("--group")) overrides.push_back("scope.walk_group=" + arguments.text("--group"));
  const auto quietly = [](const std::string&) {};
  if (!load_config({arguments.text("--config"), overrides}, quietly).settings.scope.max_depth)
    overrides.emplace_back("scope.max_depth=2");
  Config config = load_config({arguments.text("--config"), overrides}, warn);
  config.seeds = seeds_from(arguments);
  return config;
}

void report(const Discovery& found) {
  const std::string line = fmt::format("{:>5} {:>7}  depth {}  {}{}\n", with_commas(found.count),
                                       describe(found.elapsed), found.depth, printable(found.domain),
                                       found.parent.empty() ? "" : "  from " + printable(found.parent));
  std::fputs(line.c_str(), stderr);
}

int walk(const Arguments& arguments) {
  Config config = walk_config(arguments);
  const SignalGuard signals;
  const bool temporary = !arguments.has("--output");
  const std::string directory =
      temporary ? make_temporary_directory("weft-walk").string() : output_directory(arguments);
  config.settings.output = directory;
  auto crawl = make_crawl(config, temporary);
  const CrawlSummary summary = signals.run(*crawl, {.discovered = report});

  if (summary.ending != Ending::finished) fmt::print(stderr, "{}\n", printable(summary.explanation));
  if (summary.ending == Ending::stopped || summary.ending == Ending::outage ||
      summary.ending == Ending::login_lost) {
    fmt::print(stderr, "To go on, and then see the tree:\n  weft resume {0}\n  weft walk {0}\n",
               printable(shell_quoted(directory)));
  } else {
    const reports::DomainGraph graph = read_graph({directory}, config.settings.scope.walk_group);
    // A temporary crawl is removed before printing, since a closed pipe ends the process at once.
    crawl.reset();
    if (temporary) fs::remove_all(directory);
    fmt::print(stderr, "{}; in {}\n", print_domains(arguments, graph), describe(summary.elapsed));
  }
  return signals.exit_status(summary);
}

int run_walk(const Arguments& arguments) {
  const std::string first = arguments.list("URL").front();
  // The argument is a site or a crawl directory. "a.test" still means the site if a directory of that name
  // exists but holds no crawl.
  std::error_code too_long;
  const bool is_directory = fs::is_directory(first, too_long);
  const bool is_path =
      first.starts_with('/') || first.starts_with('.') ||
      (is_directory && (CrawlDirectory(first).holds_crawl() || first.find('.') == std::string::npos));
  return is_path ? show_crawl(arguments) : walk(arguments);
}

}  // namespace

Command walk_command() {
  return {
      "walk",
      "Draw the tree of domains that a URL leads to",
      {{.name = "URL",
        .help = "Where to start; or a crawl directory, to draw its domains",
        .required = true,
        .repeated = true},
       {.name = "--depth",
        .value = "N",
        .help = "List the domains N links away without fetching them (default: 2)"},
       {.name = "--format",
        .value = "FORMAT",
        .help = "How to print it (default: tree)",
        .choices = {"tree", "json", "dot"}},
       {.name = "--graph", .help = "Print every link between domains, with its weight"},
       group_flag(),
       {.name = "--config", .value = "FILE", .help = "Settings in TOML; flags beat the file", .letter = 'c'},
       {.name = "--output", .value = "DIR", .help = "Keep the walk here", .letter = 'o'},
       set_parameter()},
      run_walk};
}

}  // namespace weft::cli
