#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

// Levenshtein distance, with a swap of two neighbours counted as one edit.
size_t edit_distance(std::string_view a, std::string_view b);

// Returns the candidate that `typed` most likely stands for: the nearest within a few edits, or else one that
// contains `typed` or is contained in it.
std::optional<std::string> nearest_word(std::string_view typed, const std::vector<std::string>& candidates);

}  // namespace weft
