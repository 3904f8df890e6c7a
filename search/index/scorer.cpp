#include "search/index/scorer.hpp"

#include <cmath>
#include <numeric>

namespace weft::search {
namespace {

constexpr double bm25_k1 = 1.2;
constexpr double bm25_b = 0.75;

// One occurrence of every phrase in a field of mean length scores that field's weight; these are on that
// scale.
constexpr double neighbour_bonus = 1.5;
constexpr double title_words_bonus = 2.5;
constexpr double literal_title_bonus = 2.5;
constexpr double bonus_per_doubled_rank = 0.15;

}  // namespace

Scorer::Scorer(const Collection& collection, const Statistics& statistics, const Query& query,
               const std::vector<double>& frequencies)
    : weights_(collection.weights), title_(query.as_title) {
  for (size_t f = 0; f < field_count; ++f)
    mean_bytes_[f] = (statistics.field_bytes[f] + 1.0) / std::max<double>(statistics.rows_with_field[f], 1);
  for (const double rows : frequencies)
    shares_.push_back(std::log(1 + (std::max(statistics.rows - rows, 0.0) + 0.5) / (rows + 0.5)));
  const double sum = std::accumulate(shares_.begin(), shares_.end(), 0.0);
  for (double& share : shares_) share /= sum;
}

double Scorer::score(std::string_view occurrences, const Facts& facts, Rank rank) const {
  double score = bonus_per_doubled_rank * rank / rank_steps;
  std::array<double, field_count> bm25{};
  std::array<double, field_count> phrases_held{};
  for (const double share : shares_) {
    const auto phrase = take<Occurrences>(occurrences);
    for (size_t f = 0; f < field_count; ++f) {
      // Repeating a word in the title, field 0, earns nothing more.
      const double count = f == 0 ? phrase.in_field[f] > 0 : phrase.in_field[f];
      if (count == 0) continue;
      const double saturation = bm25_k1 * (1 - bm25_b + bm25_b * facts.field_bytes[f] / mean_bytes_[f]);
      bm25[f] += share * count * (bm25_k1 + 1) / (count + saturation);
      ++phrases_held[f];
    }
    if (phrase.follows_previous != 0) score += neighbour_bonus / (shares_.size() - 1);
  }
  if (shares_.empty()) return score;
  // A field that has only some of the query is often about something else.
  for (size_t f = 0; f < field_count; ++f) score += weights_[f] * bm25[f] * phrases_held[f] / shares_.size();
  if (facts.title.words == title_.words)
    score += title_words_bonus + (facts.title.literal == title_.literal ? literal_title_bonus : 0);
  return score;
}

}  // namespace weft::search
