#pragma once

#include <string>
#include <string_view>

// Text files that sites publish for crawlers, as their editors saved them.
namespace weft {

// As ascii::trim, but it also takes no-break spaces from the start.
std::string_view trim_blanks(std::string_view text);

// Returns `file` without the byte order marks at its start. UTF-16 is converted into `storage`, which the
// result then borrows. Any other bytes are left as they are.
std::string_view published_text(std::string_view file, std::string& storage);

// Removes the first line and its LF, CRLF or CR from `rest`, and returns the line.
std::string_view take_line(std::string_view& rest);

}  // namespace weft
