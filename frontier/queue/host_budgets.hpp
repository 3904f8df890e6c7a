#pragma once

#include "frontier/queue/counters.hpp"
#include "frontier/rules/crawl_rules.hpp"

// The limits that depend on what the crawl has already queued. They run on the writer's thread.
namespace weft {

// Vetoes a candidate whose host or domain has had its share of pages. A seed's host has no such limit.
std::optional<Veto> check_host_budgets(const CrawlRules& rules, const Candidate& candidate, HostCounts host,
                                       DomainCounts domain);

// Vetoes a member of `family` if too many pages have brought new members already. Otherwise it counts
// `parent` as one of those pages.
std::optional<Veto> charge_family(CrawlStore& store, const UrlFamily& family, std::string_view parent);

}  // namespace weft
