#include "reports/source.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "core/error.hpp"
#include "reports/responses.hpp"
#include "reports/site_survey.hpp"

namespace weft::reports {

Source::Source(Shards shards, OnProgress on_progress, Filter filter)
    : shards_(shards), on_progress_(std::move(on_progress)), filter_(std::move(filter)) {
  for (const std::string& pattern : filter_.ignore) {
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

const SiteSurvey& Source::survey() const {
  if (!survey_) survey_ = std::make_unique<SiteSurvey>(*this);
  return *survey_;
}

Responses& Source::responses() const {
  if (!responses_) responses_ = std::make_unique<Responses>(*this);
  return *responses_;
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
