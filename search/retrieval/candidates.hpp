#pragma once

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>

#include "search/text/term.hpp"

namespace weft::search {

// A row that matches.
struct Candidate {
  int64_t key = 0;
  double score = 0;
  TermSet held = 0;
  Language language = 0;
  bool is_original = false;  // It is the page that stands for its copies.
  uint64_t identity = 0;     // Its Facts::identity. Candidates::top() sets it.

  bool beats(const Candidate& other) const {
    return score != other.score ? score > other.score : key < other.key;
  }
};

// The matches found so far. Rows that share a Facts::identity are one match, which has the best of their
// scores. It is the original if that matches as fully, and otherwise the best row.
class Candidates {
 public:
  void add(uint64_t identity, const Candidate& candidate) {
    Candidate& kept = best_.try_emplace(identity, candidate).first->second;
    const double score = std::max(kept.score, candidate.score);
    const bool by_origin = candidate.is_original != kept.is_original && candidate.held == kept.held;
    if (by_origin ? candidate.is_original : candidate.beats(kept)) kept = candidate;
    kept.score = score;
  }

  size_t size() const { return best_.size(); }

  std::vector<Candidate> top(size_t count) const {
    std::vector<Candidate> all;
    all.reserve(size());
    for (const auto& [identity, candidate] : best_) all.emplace_back(candidate).identity = identity;
    count = std::min(count, all.size());
    std::nth_element(all.begin(), all.begin() + count, all.end(), std::mem_fn(&Candidate::beats));
    all.resize(count);
    std::sort(all.begin(), all.end(), std::mem_fn(&Candidate::beats));
    return all;
  }

 private:
  boost::unordered_flat_map<uint64_t, Candidate> best_;
};

}  // namespace weft::search
