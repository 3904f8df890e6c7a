#include "web/domain_map.hpp"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>

#include "core/error.hpp"
#include "reports/domains/graph.hpp"
#include "store/json_values.hpp"
#include "store/low_priority.hpp"

namespace weft::web {
namespace {

namespace json = boost::json;

constexpr size_t max_domains = 50'000;
constexpr size_t links_listed_with_domain = 10;
// An open map of a running crawl would otherwise keep a core busy with scans.
constexpr int rest_per_scan_time = 3;

uint64_t version_of(const std::vector<CrawlReader>& crawls) {
  uint64_t version = 0;
  for (const CrawlReader& crawl : crawls) version += crawl.end();
  return version;
}

json::array links_by_weight(const reports::Domain& domain) {
  std::vector<std::pair<std::string_view, uint64_t>> links(domain.links.begin(), domain.links.end());
  std::stable_sort(links.begin(), links.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  json::array sorted;
  for (const auto& [to, weight] : links) sorted.push_back(json::object{{"to", to}, {"weight", weight}});
  return sorted;
}

json::object to_object(const reports::DomainTree::Branch& branch, json::array links) {
  const reports::Domain& domain = *branch.domain;
  links.resize(std::min(links.size(), links_listed_with_domain));
  return {{"domain", branch.name},
          {"depth", branch.depth},
          {"parent", branch.depth > 0 ? json::value(branch.parent) : json::value()},
          {"status", name(domain.reach)},
          {"reason", text_or_null(domain.reason)},
          {"pages", domain.pages},
          {"hosts", json::value_from(domain.hosts)},
          {"link_count", domain.links.size()},
          {"links", std::move(links)}};
}

}  // namespace

DomainMap::DomainMap(std::vector<std::filesystem::path> directories, WalkGroup group)
    : directories_(std::move(directories)),
      group_(group),
      crawls_(directories_.begin(), directories_.end()) {}

DomainMap::~DomainMap() { stopping_ = true; }

std::optional<std::string> DomainMap::json(uint64_t known_version) {
  const std::lock_guard lock(mutex_);
  collect_scan(Duration::zero());
  for (CrawlReader& crawl : crawls_) crawl.refresh();
  const auto is_current = [&] { return latest_ && latest_->version >= version_of(crawls_); };
  if (!scan_.valid() && !is_current() && (!latest_ || Clock::now() >= latest_->rest_until)) {
    scan_ = std::async(std::launch::async, [this] { return make(); });
    collect_scan(std::chrono::milliseconds(250));
  }
  if (!latest_) return std::nullopt;
  return fmt::format(R"({{"version":{},"current":{},"group":"{}","total":{},"domains":{}}})",
                     latest_->version, is_current(), group_ == WalkGroup::site ? "site" : "host",
                     latest_->total,
                     latest_->version == known_version ? std::string_view("null") : latest_->domains);
}

std::optional<std::string> DomainMap::links_json(std::string_view domain) {
  const std::lock_guard lock(mutex_);
  if (!latest_) return std::nullopt;
  const auto found = latest_->links.find(domain);
  if (found == latest_->links.end()) return std::nullopt;
  return fmt::format(R"({{"links":{}}})", found->second);
}

void DomainMap::collect_scan(Duration timeout) {
  if (scan_.valid() && scan_.wait_for(timeout) == std::future_status::ready) latest_ = scan_.get();
}

DomainMap::Snapshot DomainMap::make() const {
  const Instant started = Clock::now();
  reports::DomainGraph graph(group_);
  const std::vector<CrawlReader> crawls(directories_.begin(), directories_.end());
  run_below_crawls(crawls, [&] {
    for (const CrawlReader& crawl : crawls) {
      crawl.scan([&](const Record& record) {
        if (stopping_) throw Error("the server is stopping");
        graph.add(record);
      });
    }
  });
  const reports::DomainTree tree(graph);
  Snapshot snapshot{.version = version_of(crawls), .total = tree.branches.size()};
  json::array domains;
  for (size_t i = 0; i < std::min(tree.branches.size(), max_domains); ++i) {
    const reports::DomainTree::Branch& branch = tree.branches[i];
    json::array links = links_by_weight(*branch.domain);
    snapshot.links.emplace(branch.name, json::serialize(links));
    domains.push_back(to_object(branch, std::move(links)));
  }
  snapshot.domains = json::serialize(domains);
  snapshot.rest_until = Clock::now() + rest_per_scan_time * (Clock::now() - started);
  return snapshot;
}

}  // namespace weft::web
