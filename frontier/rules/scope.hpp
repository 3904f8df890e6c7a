#pragma once

#include <shared_mutex>
#include <unordered_set>

#include "core/settings.hpp"
#include "store/seen/fingerprint.hpp"

namespace weft {

// Which URLs belong to the crawl, going by its roots: the seeds, and what they redirect to. Any thread may
// use it.
class Scope {
 public:
  explicit Scope(ScopeMode mode) : mode_(mode) {}

  // A seed that the user `typed` as an IP literal or as localhost is also exempt from the address guard.
  void add_root(UrlView url, bool typed);

  bool covers(UrlView url) const;
  // Whether any URL of the host can be in scope.
  bool covers_host(std::string_view host) const;
  bool has_root_on(HostId host) const;
  bool trusts(UrlView url) const;

 private:
  bool covers_host_unlocked(std::string_view host) const;

  const ScopeMode mode_;
  mutable std::shared_mutex mutex_;
  std::unordered_set<HostId> hosts_;
  std::unordered_set<HostId> sites_;       // The roots that start with "www.", without it.
  std::unordered_set<uint64_t> prefixes_;  // Hashes of authority and directory, less the last slash.
  std::unordered_set<std::string> trusted_;
};

}  // namespace weft
