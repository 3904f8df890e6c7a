#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft {

// Any bytes as valid UTF-8, with U+FFFD for what is not.
std::string to_valid_utf8(std::string_view bytes);

// Crawled text made safe for a terminal: valid UTF-8 with no control or direction-changing characters.
std::string printable(std::string_view bytes);

// "1,234,567"
std::string with_commas(uint64_t number);
// "1 page", "1,427 pages"
std::string counted(uint64_t count, std::string_view noun);

// `word` as one argument of a shell command that the user can paste.
std::string shell_quoted(std::string_view word);

}  // namespace weft
