#include "frontier/rules/crawl_rules.hpp"

#include <fmt/core.h>

#include "core/domain.hpp"
#include "core/special_urls.hpp"
#include "frontier/rules/actions.hpp"
#include "frontier/rules/traps.hpp"
#include "store/block_copy.hpp"

namespace weft {
namespace {

constexpr uint16_t deepest_sitemap_index = 5;

std::optional<Veto> find_entry_into_folder(UrlView url, std::string_view from) {
  if (!is_folder_host(url.host()) || is_folder_url(from)) return std::nullopt;
  return Veto{SkipReason::private_address, "a page on the web can't lead into a folder", true};
}

int current_year() {
  return static_cast<int>(
      std::chrono::year_month_day(std::chrono::floor<std::chrono::days>(wall_now())).year());
}

}  // namespace

CrawlRules::CrawlRules(const Settings& settings)
    : all_settings_(settings),
      settings_(settings.scope),
      scope_(settings_.mode, has_any_login()),
      include_(settings_.include),
      exclude_(settings_.exclude),
      exclude_outside_(settings_.exclude_outside),
      blocked_(block_copy::load(settings_)),
      this_year_(current_year()) {
  for (const std::string& domain : settings_.block) blocked_.insert(hash64(domain));
}

std::string_view CrawlRules::walk_domain(std::string_view host) const {
  return weft::walk_domain(host, settings_.walk_group);
}

Fingerprint CrawlRules::key_of(UrlView url, Purpose purpose) const {
  return purpose == Purpose::domain_root ? hash128(walk_domain(url.host())) : fingerprint(url, purpose);
}

bool CrawlRules::blocks(std::string_view host) const {
  if (blocked_.empty()) return false;
  if (host.ends_with('.')) host.remove_suffix(1);
  for (; !blocked_.contains(hash64(host)); host.remove_prefix(host.find('.') + 1)) {
    if (host.find('.') == std::string_view::npos) return false;
  }
  return true;
}

std::optional<Veto> CrawlRules::veto(UrlView url, Purpose purpose, const Provenance& provenance) const {
  if (blocks(url.host())) return Veto{SkipReason::blocked, "scope.block"};
  if (provenance.parent.empty()) return std::nullopt;  // A seed is wanted whatever it looks like.
  if (auto entry = find_entry_into_folder(url, provenance.parent)) return entry;
  // A sitemap has depth 0 if robots.txt names it.
  if (purpose == Purpose::sitemap && provenance.depth == 0 && !settings_.sitemaps)
    return Veto{SkipReason::excluded, "scope.sitemaps is false"};
  // A host in the scope may keep its sitemaps anywhere (sitemaps.org, "Sitemaps & Cross Submits").
  if (purpose == Purpose::sitemap && provenance.parent.ends_with("/robots.txt") &&
      !scope_.covers_host(url.host()) && !scope_.covers_host(UrlView(provenance.parent).host()))
    return Veto{SkipReason::excluded, "a sitemap on a host outside the scope"};
  if (auto exclusion = find_exclusion(url)) return exclusion;
  if (!exclude_outside_.empty() && purpose != Purpose::page && !scope_.covers_host(url.host())) {
    if (const auto pattern = exclude_outside_.first_match(url.str()))
      return Veto{SkipReason::excluded, "scope.exclude_outside has " + settings_.exclude_outside[*pattern]};
  }
  const bool is_page = purpose == Purpose::page || purpose == Purpose::domain_root;
  if (is_page && provenance.depth > 0 && !include_.empty() && !include_.first_match(url.str())) {
    // Like the depth limit, this does not hold if a page turns out to need the URL as a requisite.
    return Veto{SkipReason::excluded, "no pattern of scope.include matches", settings_.requisites};
  }
  if (is_folder_host(url.host()))
    return std::nullopt;  // Reading a file changes nothing, and files have an end.
  if (settings_.skip_actions) {
    if (auto action = find_action_in_url(url, provenance.parent, has_login_at(url.host()))) return action;
    // A browser would keep the site's cookies from such a request, which may be forged.
    if (provenance.embedding.is_in_outside_frame && has_login_at(url.host()))
      return Veto{SkipReason::action, "another site's frame asks for it, and it would carry the login", true};
  }
  if (!settings_.cut_traps) return std::nullopt;
  if (auto trap = find_trap(url, provenance.parent, provenance.depth, this_year_))
    return Veto{SkipReason::trap, *trap, true};
  if (provenance.repeated.is_trap(url.str(), provenance.parent))
    return Veto{SkipReason::trap, "the same page at ever longer URLs", true};
  return std::nullopt;
}

std::optional<Veto> CrawlRules::veto_resource(UrlView url, std::string_view page) const {
  if (blocks(url.host())) return Veto{SkipReason::blocked, "scope.block"};
  if (auto entry = find_entry_into_folder(url, page)) return entry;
  if (auto exclusion = find_exclusion(url)) return exclusion;
  return settings_.skip_actions ? find_action_in_url(url, page, has_login_at(url.host())) : std::nullopt;
}

std::optional<Veto> CrawlRules::find_exclusion(UrlView url) const {
  const auto pattern = exclude_.first_match(url.str());
  if (!pattern) return std::nullopt;
  return Veto{SkipReason::excluded, "scope.exclude has " + settings_.exclude[*pattern]};
}

std::optional<Veto> CrawlRules::too_deep(Purpose purpose, uint16_t depth) const {
  if (purpose == Purpose::sitemap) {
    if (depth == 0 && settings_.max_depth == 0) return Veto{SkipReason::depth, "scope.max_depth is 0"};
    if (depth <= deepest_sitemap_index) return std::nullopt;
    return Veto{SkipReason::trap,
                fmt::format("sitemap indexes nested more than {} deep", deepest_sitemap_index)};
  }
  const auto limit = settings_.max_depth;
  // A walk lists the domains at its limit without fetching them. What a page needs is fetched at any depth.
  const bool limited = purpose == Purpose::page || purpose == Purpose::domain_root;
  if (limit && limited && (walking() ? depth >= *limit : depth > *limit)) {
    return Veto{SkipReason::depth, fmt::format("scope.max_depth is {}", *limit), settings_.requisites};
  }
  if (depth > std::max<int>(deepest_chain, limit.value_or(0) + 1)) {
    return Veto{SkipReason::trap, fmt::format("a chain of more than {} links", deepest_chain)};
  }
  return std::nullopt;
}

bool CrawlRules::wants_as_page(UrlView url, const Provenance& provenance) const {
  return scope_.covers(url) && !veto(url, Purpose::page, provenance) &&
         !too_deep(Purpose::page, provenance.depth);
}

void CrawlRules::propose(std::string url, Purpose purpose, LinkBatch& batch) const {
  const Fingerprint key = key_of(UrlView(url), purpose);
  propose(std::move(url), purpose, key, batch);
}

void CrawlRules::propose(std::string url, Purpose purpose, const Fingerprint& key, LinkBatch& batch) const {
  const UrlView view(url);
  const HostId host = host_id(view.host());
  const bool same_host = !batch.candidates.empty() && batch.candidates.back().host == host;
  const HostId domain = same_host ? batch.candidates.back().domain : host_id(registrable_domain(view.host()));
  auto objection = veto(view, purpose, batch.provenance);
  // Admission judges depth too, but it has to know beforehand that the skip would be provisional.
  if (!objection && settings_.requisites && purpose == Purpose::page)
    objection = too_deep(purpose, batch.provenance.depth);

  const auto family =
      settings_.cut_traps && !objection && !is_folder_host(view.host()) && !batch.provenance.parent.empty()
          ? find_family(view, batch.provenance)
          : std::nullopt;
  batch.candidates.push_back({std::move(url), purpose, key, host, domain, std::move(objection), family});
}

}  // namespace weft
