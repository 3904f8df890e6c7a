#include "frontier/queue/host_budgets.hpp"

#include <fmt/core.h>

namespace weft {

std::optional<Veto> check_host_budgets(const CrawlRules& rules, const Candidate& candidate, HostCounts host,
                                       DomainCounts domain) {
  const ScopeSettings& limits = rules.settings();
  std::optional<Veto> veto;
  if (host.admitted >= limits.max_pages_per_host) {
    veto = {SkipReason::host_budget,
            fmt::format("scope.max_pages_per_host is {}", limits.max_pages_per_host)};
  } else if (domain.admitted >= limits.max_pages_per_domain) {
    veto = {SkipReason::domain_budget,
            fmt::format("scope.max_pages_per_domain is {}", limits.max_pages_per_domain)};
  } else if (host.admitted == 0 && domain.hosts >= limits.max_hosts_per_domain) {
    veto = {SkipReason::domain_budget,
            fmt::format("scope.max_hosts_per_domain is {}", limits.max_hosts_per_domain)};
  }
  return veto && !rules.scope().has_root_on(candidate.host) ? veto : std::nullopt;
}

std::optional<Veto> charge_family(CrawlStore& store, const UrlFamily& family, std::string_view parent) {
  const auto count = unpack_counter<FamilyCount>(store.find(family.key).value_or(0));
  const auto page = static_cast<uint32_t>(hash64(parent));
  if (count.pages > 0 && count.last_page == page) return std::nullopt;
  if (count.pages >= family.allowance) {
    return Veto{SkipReason::trap,
                fmt::format("met with {} other {} already", count.pages, family.differing_in)};
  }
  store.put(family.key, pack_counter(FamilyCount{count.pages + 1, page}));
  return std::nullopt;
}

}  // namespace weft
