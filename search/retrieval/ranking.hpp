#pragma once

#include <deque>
#include <random>

#include "search/results.hpp"
#include "search/retrieval/candidates.hpp"

namespace weft::search {

// All the matches of one query, best first.
struct Ranking {
  Terms terms;
  std::vector<Candidate> matches;
  Results summary;  // It has no hits.
};

// The rankings that were used last. The index changes while a crawl runs, so the pages of one search must all
// be cut from the same ranking, or else they would repeat some results and miss others.
class Rankings {
 public:
  // Null if the request names none, or one that is forgotten or belongs to another query.
  const Ranking* find(const Request& request) {
    const auto found = std::find_if(kept_.begin(), kept_.end(), [&](const Kept& kept) {
      return kept.ranking.summary.ranking == request.ranking && kept.query == request.query &&
             kept.images == request.images;
    });
    if (found == kept_.end()) return nullptr;
    std::rotate(kept_.begin(), found, found + 1);
    return &kept_.front().ranking;
  }

  // Gives the ranking its number.
  const Ranking& keep(const Request& request, Ranking ranking) {
    ranking.summary.ranking = ++last_number_;
    if (kept_.size() == most_kept) kept_.pop_back();
    kept_.push_front({request.query, request.images, std::move(ranking)});
    return kept_.front().ranking;
  }

  void clear() { kept_.clear(); }

 private:
  static constexpr size_t most_kept = 100;  // Each takes up to about 100 kB.

  struct Kept {
    std::string query;
    bool images = false;
    Ranking ranking;
  };
  std::deque<Kept> kept_;
  uint64_t last_number_ = std::random_device()();  // A number from another process should name nothing here.
};

}  // namespace weft::search
