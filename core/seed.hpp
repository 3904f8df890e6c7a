#pragma once

#include <string>

#include "core/route.hpp"
#include "core/url.hpp"

namespace weft {

struct Seed {
  std::string url;  // Canonical. It keeps any route, which a crawl that does not render then drops.
  // The user typed no scheme. `url` is then https, and the crawl tries http if https can't connect.
  bool scheme_guessed = false;
  bool operator==(const Seed&) const = default;
};

// The http URL to fall back on, for a seed whose scheme was guessed.
inline std::string with_plain_scheme(const std::string& url) {
  return parse_with_route("http" + url.substr(url.find(':'))).value();
}

}  // namespace weft
