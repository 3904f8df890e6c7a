#pragma once

#include <string_view>

// A record keeps a failure as an Outcome and a sentence. These parts of such sentences tell a fault of the
// URL from one that may be the crawler's own, so reports look for them. They are stored, and must not change.
namespace weft::failure_words {

// The resolver gave no usable answer, as opposed to saying that there is no such name.
inline constexpr std::string_view cannot_resolve = "cannot resolve";
// The response is a test that is meant to keep robots out, and says nothing of the URL.
inline constexpr std::string_view challenge = "the site answers robots with a challenge";
// A folder's file is a symbolic link to one outside it, which is never read.
inline constexpr std::string_view outside_folder = "a symbolic link leads out of the folder";

}  // namespace weft::failure_words
