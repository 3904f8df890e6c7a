#include "core/spelling.hpp"

#include <numeric>

#include "core/ascii.hpp"

namespace weft {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1), above = row, two_above = row;
  std::iota(row.begin(), row.end(), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

std::optional<std::string> nearest_word(std::string_view typed, const std::vector<std::string>& candidates) {
  const std::string word = ascii::lowered(typed.substr(0, 100));
  std::optional<std::string> nearest;
  size_t fewest = std::clamp<size_t>(word.size() / 3, 1, 3) + 1;
  for (const std::string& candidate : candidates) {
    if (const size_t edits = edit_distance(word, candidate); edits < fewest) {
      fewest = edits;
      nearest = candidate;
    }
  }
  if (nearest || word.size() < 3) return nearest;
  for (const std::string& candidate : candidates) {
    if (candidate.find(word) != std::string::npos || word.find(candidate) != std::string::npos)
      return candidate;
  }
  return std::nullopt;
}

}  // namespace weft
