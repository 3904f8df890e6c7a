#pragma once

#include <cstdio>

#include "reports/audit.hpp"

// An audit as lines that fit a terminal. The functions throw Error if a write fails.
namespace weft::reports {

struct Terminal {
  std::FILE* file = stdout;
  size_t columns = 80;
  bool is_styled = false;  // Whether it shows bold and colour.
};

// Each kind of finding with its count and first examples. `how_to_see_all` is printed if any were left out.
void print_summary(const Audit& audit, const Terminal& terminal, std::string_view how_to_see_all);

// Every entry of one section, each with its first few pages.
void print_entries(const Audit& audit, const Section& section, const Terminal& terminal);

}  // namespace weft::reports
