#pragma once

#include <unistd.h>

#include <cstdlib>

namespace weft::cli {

// Whether standard output may use bold and colour: it is a terminal, and NO_COLOR is not set.
inline bool output_is_styled() { return isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr; }

}  // namespace weft::cli
