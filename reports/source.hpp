#pragma once

#include <memory>

#include "store/export/selection.hpp"

namespace re2 {
class RE2;
}

namespace weft::reports {

class Responses;
class SiteSurvey;

// Which findings to leave out.
struct Filter {
  std::vector<std::string> ignore;  // RE2 patterns, which may match anywhere in a finding's URL.
  bool internal = false;            // Leaves out the URLs of other sites.
};

// The crawl that a report reads, its filter, and the listener that hears how far the report has come.
class Source {
 public:
  // Called often. `step` is a literal, and `total` is 0 for a step whose length is not known. It may throw,
  // to abandon the report.
  using OnProgress = std::function<void(std::string_view step, uint64_t done, uint64_t total)>;

  // Throws UsageError if one of the filter's patterns is not valid.
  explicit Source(Shards shards, OnProgress on_progress = {}, Filter filter = {});
  ~Source();

  Shards shards() const { return shards_; }

  // Visits the current records of every shard. Each call visits the same ones in the same order.
  void scan(const RecordVisitor& visit, std::string_view step = "Reading records") const;

  void show(std::string_view step, uint64_t done = 0, uint64_t total = 0) const {
    if (on_progress_) on_progress_(step, done, total);
  }

  bool ignores(std::string_view url) const;
  const Filter& filter() const { return filter_; }

  // Each is made by a scan at its first use, which must therefore not come during another scan.
  const SiteSurvey& survey() const;
  Responses& responses() const;

 private:
  Shards shards_;
  OnProgress on_progress_;
  Filter filter_;
  std::vector<std::unique_ptr<re2::RE2>> ignored_;
  mutable std::unique_ptr<SiteSurvey> survey_;
  mutable std::unique_ptr<Responses> responses_;
};

}  // namespace weft::reports
