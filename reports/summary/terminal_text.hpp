#pragma once

#include <string>
#include <vector>

// Fitting valid UTF-8 to a terminal's columns, where a Chinese character takes two.
namespace weft::reports {

size_t columns_of(std::string_view text);

// Replaces the middle with "…" if the text is wider than `columns`.
std::string shortened(std::string_view text, size_t columns);

// Breaks the text at spaces, and inside any word that is wider than a line.
std::vector<std::string_view> wrapped(std::string_view text, size_t columns);

}  // namespace weft::reports
