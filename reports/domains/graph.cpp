#include "reports/domains/graph.hpp"

#include <algorithm>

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

// The seeds' domains, and then, nearest first, each domain with pages that the roots so far don't lead to.
std::set<std::string_view> roots_of(const DomainGraph& graph) {
  std::vector<std::pair<int, std::string_view>> candidates;
  constexpr int seed_rank = -1;
  for (const auto& [name, domain] : graph.domains()) {
    if (domain.seed || domain.nearest_page)
      candidates.emplace_back(domain.seed ? seed_rank : *domain.nearest_page, name);
  }
  std::ranges::sort(candidates);

  std::set<std::string_view> roots;
  std::set<std::string_view> led_to;
  for (const auto& [rank, name] : candidates) {
    const bool is_new = led_to.insert(name).second;
    if (is_new || rank == seed_rank) roots.insert(name);
    if (!is_new) continue;
    for (std::vector<std::string_view> pending{name}; !pending.empty();) {
      const Domain& domain = graph.domains().find(pending.back())->second;
      pending.pop_back();
      for (const auto& link : domain.links) {
        if (led_to.insert(link.first).second) pending.push_back(link.first);
      }
    }
  }
  return roots;
}

}  // namespace

std::string_view DomainGraph::domain_of(std::string_view url) const {
  return walk_domain(UrlView(url).host(), group_);
}

Domain& DomainGraph::named(std::string_view name) {
  const auto found = domains_.find(name);
  return found != domains_.end() ? found->second : domains_[std::string(name)];
}

Domain& DomainGraph::recorded(std::string_view url) {
  Domain& domain = named(domain_of(url));
  const std::string_view host = UrlView(url).host();
  if (!domain.hosts.contains(host)) domain.hosts.emplace(host);
  return domain;
}

// Counts a link, and returns true, unless `url` is in the same domain.
bool DomainGraph::add_link(Domain& from, std::string_view from_name, std::string_view url) {
  const std::string_view to = domain_of(url);
  if (to == from_name) return false;
  if (const auto known = from.links.find(to); known != from.links.end()) {
    ++known->second;
  } else {
    from.links.emplace(to, 1);
    named(to);
  }
  return true;
}

// A robots.txt or a sitemap index names a sitemap, but no record holds that as a link. Returns whether the
// sitemap is in another domain. Only then does its fate say anything that the domain's pages would not.
bool DomainGraph::add_way_to_sitemap(std::string_view url, std::string_view parent) {
  return !parent.empty() && add_link(named(domain_of(parent)), domain_of(parent), url);
}

void DomainGraph::add(const Record& record) {
  if (record.kind == RecordKind::page) add_page(record.page);
  if (record.kind == RecordKind::sitemap) add_sitemap(record.page);
  if (record.kind == RecordKind::skipped) add_skipped(record.skipped);
}

void DomainGraph::add_skipped(const Skipped& skipped) {
  if (skipped.purpose == Purpose::sitemap) add_way_to_sitemap(skipped.url, skipped.parent);
  Domain& domain = recorded(skipped.url);
  domain.seed |= skipped.depth == 0 && skipped.parent.empty();
  if (skipped.reason != SkipReason::https_unavailable)
    raise_reach(domain, reach_of(skipped.reason), name(skipped.reason));
}

void DomainGraph::add_page(const Page& page) {
  if (page.purpose == Purpose::requisite) return;
  Domain& domain = recorded(page.url);
  if (page.purpose != Purpose::link_check) {
    domain.nearest_page = std::min(domain.nearest_page.value_or(page.depth), page.depth);
    if (page.status / 100 == 2) ++domain.pages;
  }
  add_response(page, true);
}

// A sitemap has another purpose if it was a seed, or was linked to like a page.
void DomainGraph::add_sitemap(const Page& sitemap) {
  add_response(sitemap,
               sitemap.purpose != Purpose::sitemap || add_way_to_sitemap(sitemap.url, sitemap.parent));
}

void DomainGraph::add_response(const Page& page, bool decides_reach) {
  const std::string_view own = domain_of(page.url);
  Domain& domain = named(own);
  domain.seed |= page.depth == 0 && page.parent.empty();
  const auto raise = [&](Reach reach, std::string_view reason = "") {
    if (decides_reach) raise_reach(domain, reach, reason);
  };
  if (page.outcome == Outcome::redirect) {
    // After a redirect within the domain, the target's record decides whether the domain was reached.
    if (!page.redirect_to.empty() && add_link(domain, own, page.redirect_to)) raise(Reach::reached);
  } else if (page.status / 100 == 2) {
    raise(Reach::reached);
  } else {
    raise(Reach::unreachable,
          page.outcome == Outcome::http_error ? "HTTP " + std::to_string(page.status) : name(page.outcome));
  }
  if (page.content.nofollow || page.purpose == Purpose::link_check) return;
  for (const Link& link : page.content.links) {
    if (leads_to_page(link)) add_link(domain, own, link.url);
  }
}

DomainTree::DomainTree(const DomainGraph& graph, uint32_t max_depth) {
  std::set<std::string_view> placed = roots_of(graph);
  std::map<std::string_view, size_t> level;  // The domains of the next depth, with their parents.
  for (const std::string_view root : placed) level[root] = 0;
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
