#pragma once

#include <string>
#include <string_view>

// The keys by which indexes of web archives sort URLs. SURT stands for Sort-friendly URI Reordering
// Transform. Each function takes a canonical URL, and several URLs can have one key.
namespace weft::warc {

// The key that pywb and the Wayback Machine look up: "https://www.A.test/%7EB/?z&y" is "test,a)/~b?y&z". It
// has no spaces or control characters, whatever the URL's query holds.
std::string surt_key(std::string_view url);

// The key in the indexes that format version 1 has left. It keeps escapes and session ids.
std::string version_1_key(std::string_view url);

// The key by which ReplayWeb.page picks a block of an index. It also keeps a slash at the path's end.
std::string replaywebpage_key(std::string_view url);

}  // namespace weft::warc
