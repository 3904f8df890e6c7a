#include "reports/source.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "core/domain.hpp"
#include "core/error.hpp"
#include "core/url.hpp"

namespace weft::reports {

Source::Source(Shards shards, OnProgress on_progress, const Filter& filter)
    : shards_(shards), on_progress_(std::move(on_progress)), internal_only_(filter.internal) {
  for (const std::string& pattern : filter.ignore) {
    const RE2& compiled = *ignored_.emplace_back(std::make_unique<RE2>(pattern, RE2::Quiet));
    if (!compiled.ok())
      throw UsageError(fmt::format("--ignore '{}' is not a valid pattern: {}", pattern, compiled.error()));
  }
}

Source::~Source() = default;

bool Source::ignores(std::string_view url) const {
  return std::ranges::any_of(ignored_, [&](const auto& pattern) {
    return RE2::PartialMatch({url.data(), url.size()}, *pattern);
  });
}

void Source::learn_own_hosts() const {
  if (own_hosts_) return;
  CompactHashSet hosts;
  scan([&](const Record& record) {
    const Purpose purpose = record.kind == RecordKind::skipped ? record.skipped.purpose : record.page.purpose;
    if (purpose == Purpose::page || purpose == Purpose::domain_root)
      hosts.insert(hash64(without_www(UrlView(record.url()).host())));
  });
  own_hosts_ = std::move(hosts);
}

bool Source::is_own(std::string_view url) const {
  for (std::string_view host = UrlView(url).host();; host.remove_prefix(host.find('.') + 1)) {
    if (own_hosts_.value().contains(hash64(host))) return true;
    if (host.find('.') == std::string_view::npos) return false;
  }
}

void Source::scan(const RecordVisitor& visit, std::string_view step) const {
  uint64_t total = 0;
  for (const CrawlReader& shard : shards_) total += shard.end() - 1;
  uint64_t before = 0;
  for (const CrawlReader& shard : shards_) {
    shard.scan([&](const Record& record) {
      show(step, std::min(before + record.id, total), total);
      visit(record);
    });
    before += shard.end() - 1;
  }
  show("Sorting");
}

}  // namespace weft::reports
