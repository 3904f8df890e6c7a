#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/settings.hpp"
#include "store/record.hpp"

namespace weft::reports {

// How far the crawl got with a domain, in rising order. A domain has the highest that any of its records
// shows.
enum class Reach : uint8_t { listed, skipped, unreachable, reached };
inline constexpr auto reach_names =
    std::to_array<std::string_view>({"listed", "skipped", "unreachable", "reached"});
constexpr std::string_view name(Reach value) { return reach_names[static_cast<size_t>(value)]; }

struct Domain {
  bool seed = false;
  Reach reach = Reach::listed;
  std::string reason;  // Why it is skipped or unreachable, such as "robots", "dns_error" or "HTTP 503".
  uint64_t pages = 0;
  // The least depth of its pages that were tried. It has none if it was only linked to, checked or skipped.
  std::optional<uint16_t> nearest_page;
  std::set<std::string, std::less<>> hosts;            // Those of its hosts that have a page or skip record.
  std::map<std::string, uint64_t, std::less<>> links;  // How many links lead to each other domain.
};

// Which domain links to which, and how often. It doesn't depend on the order of the records.
class DomainGraph {
 public:
  explicit DomainGraph(WalkGroup group) : group_(group) {}

  void add(const Record& record);

  const std::map<std::string, Domain, std::less<>>& domains() const { return domains_; }

 private:
  std::string_view domain_of(std::string_view url) const;
  Domain& named(std::string_view name);
  Domain& recorded(std::string_view url);
  bool add_link(Domain& from, std::string_view from_name, std::string_view url);
  bool add_way_to_sitemap(std::string_view url, std::string_view parent);
  void add_skipped(const Skipped& skipped);
  void add_page(const Page& page);
  void add_sitemap(const Page& sitemap);
  void add_response(const Page& page, bool decides_reach);

  WalkGroup group_;
  std::map<std::string, Domain, std::less<>> domains_;
};

// Every domain that the seeds lead to, at its shortest depth. Its parent is the first by name of the domains
// one step nearer that link to it. A domain with pages that no seed leads to, as in one shard of a cluster,
// becomes a root beside the seeds.
struct DomainTree {
  struct Branch {
    std::string_view name;  // Borrowed from the graph, as is `domain`.
    const Domain* domain = nullptr;
    uint32_t depth = 0;
    size_t parent = 0;  // Meaningless at depth 0.
    std::vector<size_t> children;
  };
  std::vector<Branch> branches;  // By depth, then name.

  explicit DomainTree(const DomainGraph& graph, uint32_t max_depth = UINT32_MAX);
};

}  // namespace weft::reports
