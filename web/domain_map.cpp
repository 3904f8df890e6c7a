#include "web/domain_map.hpp"

#include <boost/json/serialize.hpp>

#include "core/error.hpp"
#include "reports/domains/graph.hpp"
#include "store/json_values.hpp"
#include "store/low_priority.hpp"

namespace weft::web {
namespace {

namespace json = boost::json;

constexpr size_t max_domains = 50'000;
constexpr size_t max_links_per_domain = 10;

json::array heaviest_links(const reports::Domain& domain) {
  std::vector<std::pair<std::string_view, uint64_t>> links(domain.links.begin(), domain.links.end());
  std::stable_sort(links.begin(), links.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  links.resize(std::min(links.size(), max_links_per_domain));
  json::array heaviest;
  for (const auto& [to, weight] : links) heaviest.push_back(json::object{{"to", to}, {"weight", weight}});
  return heaviest;
}

json::object to_object(const reports::DomainTree::Branch& branch) {
  const reports::Domain& domain = *branch.domain;
  return {{"domain", branch.name},
          {"depth", branch.depth},
          {"parent", branch.depth > 0 ? json::value(branch.parent) : json::value()},
          {"status", name(domain.reach)},
          {"reason", text_or_null(domain.reason)},
          {"pages", domain.pages},
          {"links", heaviest_links(domain)}};
}

}  // namespace

DomainMap::DomainMap(std::vector<std::filesystem::path> directories, WalkGroup group)
    : directories_(std::move(directories)), group_(group) {}

DomainMap::~DomainMap() { stopping_ = true; }

std::optional<std::string> DomainMap::json(uint64_t records) {
  const std::lock_guard lock(mutex_);
  const auto collect = [&](Duration timeout) {
    if (scan_.valid() && scan_.wait_for(timeout) == std::future_status::ready) latest_ = scan_.get();
  };
  collect(Duration::zero());
  if (!scan_.valid() && (records != records_ || !latest_)) {
    records_ = records;
    scan_ = std::async(std::launch::async, [this] { return make(); });
    collect(std::chrono::seconds(1));
  }
  return latest_;
}

std::string DomainMap::make() const {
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
  json::array domains;
  for (size_t i = 0; i < std::min(tree.branches.size(), max_domains); ++i)
    domains.push_back(to_object(tree.branches[i]));
  return json::serialize(json::object{{"total", tree.branches.size()}, {"domains", std::move(domains)}});
}

}  // namespace weft::web
