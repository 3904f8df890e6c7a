#pragma once

#include <optional>
#include <string_view>
#include <vector>

// A list of sites is a column of addresses, or a table from a spreadsheet with addresses in one column.
// Every view here borrows from `line`.
namespace weft::config {

using Cells = std::vector<std::string_view>;

struct Header {
  char separator = ',';
  size_t columns = 1;
  size_t address_column = 0;
};

// Reads `line` as a table's header. Returns nothing unless a cell has a name such as "URL" or "Root domain".
std::optional<Header> read_header(std::string_view line);

// The cells of a CSV row, without their quotes.
Cells split_row(std::string_view line, char separator);

// What is left of a CSV row after its first `count` cells.
std::string_view without_cells(std::string_view line, size_t count, char separator);

// The cells of a line whose layout is unknown. "7,a.test" has two, but "https://a.test/x,y" is one.
Cells split_loosely(std::string_view line);

}  // namespace weft::config
