#include "frontier/rules/scope.hpp"

#include <mutex>
#include <random>

#include "core/domain.hpp"
#include "core/route.hpp"

namespace weft {
namespace {

// A match with one of these hashes lifts a guard, so a site must not be able to work out a name that
// collides.
uint64_t secret_hash(std::string_view text, uint16_t port = 0) {
  static const uint64_t secret = [] {
    std::random_device random;
    return std::uniform_int_distribution<uint64_t>()(random);
  }();
  return hash64(text, secret + port);
}

bool is_local_or_literal(std::string_view host) { return host == "localhost" || is_ip_literal(host); }

// The scheme is left out, since so many sites move from one to the other.
std::string_view authority_and_path(UrlView url) {
  return {url.authority().data(), url.authority().size() + url.path().size()};
}

// "/docs/", "/docs" and "/docs/index.html" all stand for the directory /docs.
std::string_view directory_of(UrlView url) {
  const std::string_view whole = without_route(authority_and_path(url));
  const size_t slash = whole.rfind('/');
  const std::string_view last = whole.substr(slash + 1);
  const size_t dot = last.rfind('.');
  const bool is_file =
      dot != std::string_view::npos && last.find_first_not_of("0123456789x", dot + 1) != last.npos;
  return last.empty() || is_file ? whole.substr(0, slash) : whole;
}

}  // namespace

bool may_cover(UrlView root, UrlView url) {
  std::string_view site = root.host();
  if (site.starts_with("www.")) site.remove_prefix(4);
  if (site.ends_with('.')) site.remove_suffix(1);
  return url.host().find(site) != std::string_view::npos;
}

void Scope::add_root(UrlView url, RootKind kind) {
  const std::unique_lock lock(mutex_);
  if (kind == RootKind::part_of_site) {
    prefixes_.insert(hash64(directory_of(url)));
    return;
  }
  const std::string_view host = url.host();
  // The scope tells "a.test." from "a.test", or one stray link would have the whole site crawled twice.
  hosts_.insert(hash64(host));
  if (host.ends_with('.')) hosts_.insert(host_id(host));
  if (mode_ == ScopeMode::site && host.starts_with("www.")) sites_.insert(hash64(without_www(host)));
  if (mode_ == ScopeMode::prefix) prefixes_.insert(hash64(directory_of(url)));
  if (kind != RootKind::typed && kind != RootKind::fallback) return;
  if (is_local_or_literal(host)) trusted_.insert(secret_hash(host, url.port()));
  if (!has_logins_ || url.secure()) return;
  if (kind == RootKind::fallback) {
    downgraded_domains_.insert(hash64(registrable_domain(host)));
  } else {
    typed_http_origins_.insert(secret_hash(url.origin()));
  }
}

bool Scope::covers_host_unlocked(std::string_view host) const {
  if (mode_ != ScopeMode::site) return hosts_.contains(hash64(host));
  for (;; host.remove_prefix(host.find('.') + 1)) {
    const HostId id = hash64(host);
    if (hosts_.contains(id) || sites_.contains(id)) return true;
    if (host.find('.') == std::string_view::npos) return false;
  }
}

bool Scope::covers_host(std::string_view host) const {
  if (mode_ == ScopeMode::any || mode_ == ScopeMode::walk) return true;
  const std::shared_lock lock(mutex_);
  return covers_host_unlocked(host);
}

bool Scope::covers(UrlView url) const {
  if (mode_ == ScopeMode::any || mode_ == ScopeMode::walk) return true;
  const std::shared_lock lock(mutex_);
  return (mode_ != ScopeMode::prefix && covers_host_unlocked(url.host())) || is_under_prefix(url);
}

bool Scope::is_under_prefix(UrlView url) const {
  if (prefixes_.empty()) return false;
  for (std::string_view prefix = authority_and_path(url);; prefix = prefix.substr(0, prefix.rfind('/'))) {
    if (prefixes_.contains(hash64(prefix))) return true;
    if (prefix.size() == url.authority().size()) return false;
  }
}

bool Scope::has_root_on(HostId host) const {
  const std::shared_lock lock(mutex_);
  return hosts_.contains(host);
}

bool Scope::trusts(UrlView url) const {
  const std::shared_lock lock(mutex_);
  return !trusted_.empty() && is_local_or_literal(url.host()) &&
         trusted_.contains(secret_hash(url.host(), url.port()));
}

bool Scope::withholds_secrets(UrlView url) const {
  if (!has_logins_ || url.secure()) return false;
  const std::shared_lock lock(mutex_);
  return !downgraded_domains_.empty() &&
         downgraded_domains_.contains(hash64(registrable_domain(url.host()))) &&
         !typed_http_origins_.contains(secret_hash(url.origin()));
}

}  // namespace weft
