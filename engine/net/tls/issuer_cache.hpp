#pragma once

#include <mutex>
#include <optional>

#include "core/lru_cache.hpp"
#include "core/time.hpp"
#include "engine/net/tls/issuer_format.hpp"

namespace weft::net {

// How many URLs are tried to complete one chain.
inline constexpr size_t max_issuer_urls = 5;

// The results of downloading the intermediate certificates that servers left out. Safe from any thread.
//
// A result is kept under its URL, and serves only the chains that name that URL. So what one site has
// us download cannot spoil the chain of another.
class IssuerCache {
 public:
  struct Download {
    Certificates certificates;
    std::string error;      // Why there are none.
    bool may_pass = false;  // Another attempt may work.
  };

  std::optional<Download> find(std::string_view url, Instant now) {
    const std::lock_guard lock(mutex_);
    const Entry* entry = entries_.find(url);
    if (entry == nullptr || now >= entry->expires) return std::nullopt;
    return entry->download;
  }

  // Two event loops can download the same URL at once. The failure of one does not undo the other's success.
  void add(std::string_view url, Download download, Instant now) {
    const std::lock_guard lock(mutex_);
    Entry& entry = entries_[url];
    const bool failed = download.certificates.empty();
    if (failed && !entry.download.certificates.empty() && now < entry.expires) return;
    const Duration lifetime = !failed             ? success_lifetime
                              : download.may_pass ? trouble_lifetime
                                                  : failure_lifetime;
    entry = {std::move(download), now + lifetime};
  }

 private:
  struct Entry {
    Download download;
    Instant expires;
  };

  static constexpr size_t max_entries = 512;
  static constexpr Duration success_lifetime = std::chrono::hours(24);
  static constexpr Duration failure_lifetime = std::chrono::minutes(1);
  // This ends before an origin has used up its retries.
  static constexpr Duration trouble_lifetime = std::chrono::seconds(4);

  std::mutex mutex_;
  LruCache<Entry> entries_{max_entries};
};

}  // namespace weft::net
