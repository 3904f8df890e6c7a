#pragma once

#include "reports/audit.hpp"

// The phrases that the summaries for a terminal and for a browser share.
namespace weft::reports {

// Crawled text made safe to show. In a URL, escaped letters beyond ASCII are spelt out, and a folder's
// made-up origin becomes the folder's name.
std::string readable(std::string_view text);

// "5 URLs", "30 pages"
std::string count_words(const Section& section);
// "3 http_error, 2 missing_fragment". It is empty unless there are several kinds.
std::string kind_words(const Section& section);
// "https://a.test/", or a folder's name.
std::string site_words(const Subject& subject);
// "52 pages read, 310 URLs requested"
std::string extent_words(const Subject& subject);
// "5 broken links, 2 warnings, 7 unchecked links."
std::string verdict_words(const Audit& audit);
// What the reader should know before trusting a clean result, a sentence each. They may hold any text.
std::vector<std::string> caveats(const Audit& audit);

}  // namespace weft::reports
