#pragma once

#include "frontier/queue/marks.hpp"
#include "frontier/queue/roots.hpp"
#include "store/crawl_store.hpp"

namespace weft {

// The few names that have been counted most often. The counts are in the seen-set, and the names are under a
// meta key, so it takes the same memory for any crawl.
class TopNames {
 public:
  TopNames(CrawlStore& store, Mark mark, std::string_view meta_key);

  void count(std::string_view name);
  // With their counts, from the highest down.
  std::vector<std::pair<uint64_t, std::string>> top() const;
  void save() const;

 private:
  Fingerprint key_of(std::string_view name) const;

  CrawlStore& store_;
  const Mark mark_;
  const std::string_view meta_key_;
  std::vector<std::string> names_;
};

// Finds the answer that most URLs have given, if there is one, by the Boyer-Moore majority vote.
struct MajorityAnswer {
  uint64_t digest = 0;
  uint64_t lead = 0;  // At least this many URLs have given it.
  uint64_t votes = 0;
  std::string example;

  void vote(uint64_t answer, std::string_view url);
  bool is_clear() const;
};

// Gathers what a user should be told at the end about the frontier's own decisions.
class Findings {
 public:
  explicit Findings(CrawlStore& store);

  void note_request(UrlView url);
  void note_page(std::string_view url, uint64_t digest) { same_page_.vote(digest, url); }
  void note_shell(std::string_view url);
  void note_redirect(UrlView target);
  void note_cut(std::string_view pattern) { cut_.count(pattern); }
  void save() const;

  // Whole sentences, which hold crawled text.
  std::vector<std::string> sentences(const Roots& roots, const Settings& settings) const;

 private:
  CrawlStore& store_;
  std::string name_;  // It is only kept for its memory.
  TopNames requested_;
  TopNames cut_;
  // These cover one run.
  MajorityAnswer same_page_;
  MajorityAnswer same_redirect_;
  uint64_t shells_ = 0;
  std::string first_shell_;
};

}  // namespace weft
