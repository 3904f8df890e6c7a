#pragma once

#include "core/logins.hpp"
#include "frontier/rules/link_batch.hpp"
#include "frontier/rules/pattern_list.hpp"
#include "frontier/rules/scope.hpp"

namespace weft {

// All that the settings say about a URL by itself, without knowing what the crawl has seen. Any thread may
// use it.
class CrawlRules {
 public:
  // Throws Error if the crawl's copy of a block list is damaged.
  explicit CrawlRules(const Settings& settings);

  const ScopeSettings& settings() const { return settings_; }
  Scope& scope() { return scope_; }
  const Scope& scope() const { return scope_; }

  bool wants_whole_pages() const { return all_settings_.wants_whole_pages(); }
  bool walking() const { return settings_.mode == ScopeMode::walk; }
  // What a walk counts as one domain.
  std::string_view walk_domain(std::string_view host) const;

  // The key under which the seen-set holds a URL.
  Fingerprint key_of(UrlView url, Purpose purpose) const;

  bool has_any_login() const { return !all_settings_.login_hosts.empty(); }
  bool has_login_at(std::string_view host) const { return weft::has_login_at(all_settings_, host); }
  // Whether a page's own "nofollow" is obeyed. A check of one site's links has to reach all of them.
  bool obeys_nofollow() const {
    return all_settings_.politeness.robots &&
           (!settings_.check_links || settings_.mode == ScopeMode::any || walking());
  }

  // Whether scope.block or scope.block_file names the host or a domain above it.
  bool blocks(std::string_view host) const;
  // Why the block list, the patterns, the action rules or the trap rules keep the URL out, if they do.
  std::optional<Veto> veto(UrlView url, Purpose purpose, const Provenance& provenance) const;
  // The same for a request of a page that is being rendered. It can be no trap, since it leads nowhere.
  std::optional<Veto> veto_resource(UrlView url, std::string_view page) const;
  std::optional<Veto> too_deep(Purpose purpose, uint16_t depth) const;
  // Whether a URL that was met as a link to check is now wanted as a page, because the scope has grown.
  bool wants_as_page(UrlView url, const Provenance& provenance) const;

  // Appends `url` to the candidates of `batch`, with its keys and any veto.
  void propose(std::string url, Purpose purpose, LinkBatch& batch) const;
  // The same, for a caller that has its key_of() already.
  void propose(std::string url, Purpose purpose, const Fingerprint& key, LinkBatch& batch) const;

 private:
  std::optional<Veto> find_exclusion(UrlView url) const;

  const Settings& all_settings_;
  const ScopeSettings& settings_;
  Scope scope_;
  PatternList include_;
  PatternList exclude_;
  PatternList exclude_outside_;
  CompactHashSet blocked_;  // The hashes of the blocked domains.
  int this_year_;
};

}  // namespace weft
