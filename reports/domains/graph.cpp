#include "reports/domains/graph.hpp"

#include <set>

#include "core/domain.hpp"
#include "core/link_kinds.hpp"
#include "core/url.hpp"

namespace weft::reports {
namespace {

void raise_reach(Domain& domain, Reach reach, std::string_view reason = "") {
  if (reach < domain.reach || (reach == domain.reach && reason >= domain.reason)) return;
  domain.reach = reach;
  domain.reason = reason;
}

// A host that keeps failing to serve robots.txt is down, as far as a crawler can tell.
Reach reach_of(SkipReason reason) {
  if (reason == SkipReason::depth) return Reach::listed;
  return reason == SkipReason::robots_unavailable ? Reach::unreachable : Reach::skipped;
}

}  // namespace

std::string_view DomainGraph::domain_of(std::string_view url) const {
  return walk_domain(UrlView(url).host(), group_);
}

Domain& DomainGraph::named(std::string_view name) {
  const auto found = domains_.find(name);
  return found != domains_.end() ? found->second : domains_[std::string(name)];
}

void DomainGraph::add(const Record& record) {
  if (record.kind == RecordKind::page) add_page(record.page);
  if (record.kind != RecordKind::skipped) return;
  const Skipped& skipped = record.skipped;
  Domain& domain = named(domain_of(skipped.url));
  domain.seed |= skipped.depth == 0 && skipped.parent.empty();
  if (skipped.reason != SkipReason::https_unavailable)
    raise_reach(domain, reach_of(skipped.reason), name(skipped.reason));
}

void DomainGraph::add_page(const Page& page) {
  if (page.purpose == Purpose::requisite) return;
  const std::string_view own = domain_of(page.url);
  Domain& domain = named(own);
  domain.seed |= page.depth == 0 && page.parent.empty();
  const auto link_to = [&](std::string_view url) {
    const std::string_view other = domain_of(url);
    if (other == own) return false;
    if (const auto known = domain.links.find(other); known != domain.links.end()) {
      ++known->second;
    } else {
      domain.links.emplace(other, 1);
      named(other);
    }
    return true;
  };

  if (page.outcome == Outcome::redirect) {
    // After a redirect within the domain, the target's record decides whether the domain was reached.
    if (!page.redirect_to.empty() && link_to(page.redirect_to)) raise_reach(domain, Reach::reached);
  } else if (page.status / 100 == 2) {
    raise_reach(domain, Reach::reached);
    if (page.purpose != Purpose::link_check) ++domain.pages;
  } else {
    raise_reach(
        domain, Reach::unreachable,
        page.outcome == Outcome::http_error ? "HTTP " + std::to_string(page.status) : name(page.outcome));
  }
  if (page.content.nofollow || page.purpose == Purpose::link_check) return;
  for (const Link& link : page.content.links) {
    if (leads_to_page(link)) link_to(link.url);
  }
}

DomainTree::DomainTree(const DomainGraph& graph, uint32_t max_depth) {
  std::set<std::string_view> placed;
  std::map<std::string_view, size_t> level;  // The domains of the next depth, with their parents.
  for (const auto& [name, domain] : graph.domains()) {
    if (!domain.seed) continue;
    placed.insert(name);
    level[name] = 0;
  }
  for (uint32_t depth = 0; !level.empty(); ++depth) {
    std::map<std::string_view, size_t> next;
    for (const auto& [name, parent] : level) {
      const Domain& domain = graph.domains().find(name)->second;
      if (depth > 0) branches[parent].children.push_back(branches.size());
      for (const auto& link : domain.links) {
        if (depth < max_depth && placed.insert(link.first).second) next[link.first] = branches.size();
      }
      branches.push_back({name, &domain, depth, parent});
    }
    level = std::move(next);
  }
}

}  // namespace weft::reports
