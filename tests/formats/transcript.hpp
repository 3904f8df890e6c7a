#pragma once

#include <map>

#include "core/ascii.hpp"
#include "tests/support/process.hpp"

// What a released binary printed for a sample crawl. In the file, each part starts with "$ " and its heading.
namespace weft::test {

// A heading is the arguments of a command that reads, or one of the two below.
using Transcript = std::map<std::string, Strings>;

// These hold Sample::contents() after Sample::resume(), and after a Sample::recrawl() that follows it.
inline const std::string after_resume = "(after resume)";
inline const std::string after_recrawl = "(after recrawl)";

inline std::string to_text(const Transcript& transcript) {
  std::string text;
  for (const auto& [heading, lines] : transcript) {
    text += "$ " + heading + "\n";
    for (const std::string& line : lines) text += line + "\n";
  }
  return text;
}

inline Transcript parse_transcript(std::string_view text) {
  Transcript transcript;
  for (std::string heading; !text.empty();) {
    const std::string_view line = ascii::take_field(text, '\n');
    if (line.starts_with("$ ")) {
      heading = line.substr(2);
      transcript[heading] = {};
    } else {
      transcript.at(heading).emplace_back(line);
    }
  }
  return transcript;
}

inline Strings arguments_of(std::string_view heading) {
  Strings words;
  while (!heading.empty()) words.emplace_back(ascii::take_field(heading, ' '));
  return words;
}

}  // namespace weft::test
