#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "frontier/fetch_job.hpp"
#include "frontier/rules/crawl_rules.hpp"
#include "frontier/rules/page_value.hpp"
#include "frontier/rules/url_patterns.hpp"
#include "store/crawl_store.hpp"

namespace weft {

// Learns which of a host's URL patterns give pages worth having, so that requests are not spent on edit
// forms, filters and empty listings. A page is worth having if its content is new and the site does not
// disown it, if it gives a new item, or if it is the first to lead to such a page. Otherwise it is barren.
//
// Each pattern gets a trial, and no more of its jobs are out at once than the trial has left. A pattern whose
// trial ends with nothing but barren pages is exhausted: its URLs are put aside, except for a few samples.
// Any worthwhile page starts the trial again, and makes the next one longer. docs/limits.md has the numbers.
//
// Its counts are in the seen-set, so they are committed with the crawl. It runs on the writer's thread.
class PatternYield {
 public:
  enum class Standing : uint8_t {
    promising,  // The job can go out.
    doubtful,   // It can go out after the host's other jobs, since a pattern of it has given nothing so far.
    on_trial,   // It must wait for the results of jobs that are out.
    exhausted,  // It is not worth a request.
  };

  struct Ruling {
    Standing standing = Standing::promising;
    std::string pattern;  // The exhausted pattern, with its host.
    std::string
        folder;  // If the pattern on trial is a folder, its URL. Other plain URLs in it have to wait too.
  };

  PatternYield(CrawlStore& store, const CrawlRules& rules) : store_(store), rules_(rules) {}

  // If the ruling lets the job go out, it counts as out until job_ended(). With `may_sample`, a job of an
  // exhausted pattern now and then goes out all the same.
  Ruling judge(FetchJob& job, bool may_sample);
  void job_ended(const FetchJob& job);

  // Counts what a job has brought, and returns whether its page is barren.
  bool learn(const FetchJob& job, const PageValue& value);
  // Call this for a barren page that has links, so that it can be credited for them later.
  void await_lead(UrlView url);
  // Counts a barren page as worthwhile after all, because it has led to one that is. Returns false if the
  // page does not await that.
  bool credit_lead(UrlView url, const std::function<std::string()>& parent);

 private:
  struct Counts {
    uint16_t worthwhile = 0;
    uint16_t barren_streak = 0;
    uint16_t others = 0;     // Results that were neither, or that a narrower pattern has answered for.
    uint16_t put_aside = 0;  // URLs that came up while it was exhausted.

    bool is_untried() const { return worthwhile == 0 && barren_streak == 0 && others == 0; }
  };

  enum class Worth : uint8_t {
    unknown,
    worthwhile,
    disowned,  // The site says that it is no content, or it is its own path's page with idle parameters.
    repeated,  // Its content has been seen elsewhere. That only counts against a series.
  };

  struct Tracked {
    UrlPattern pattern;
    Fingerprint key;
    Counts counts;
  };

  using AllTracked = boost::container::small_vector<Tracked, UrlPatterns::usual_count>;

  bool applies_to(const FetchJob& job) const;
  AllTracked load(UrlView url, UrlPatterns patterns);
  void save(const Tracked& tracked);
  Worth weigh(UrlView url, const PageValue& value, bool is_next_page);
  bool note_new_items(HostId host, const PageValue& value);
  bool canonical_is_wrong(HostId host, const PageValue& value);
  void count(AllTracked& all, Worth worth, bool is_plain_path, bool is_nofollow = false);

  CrawlStore& store_;
  const CrawlRules& rules_;
  boost::unordered_flat_map<uint64_t, uint32_t> jobs_out_;  // By the low half of a pattern's key.
};

}  // namespace weft
