#pragma once

#include <string>

#include "core/url.hpp"

namespace weft {

struct Seed {
  std::string url;  // Canonical.
  // The user typed no scheme. `url` is then https, and the crawl tries http if https can't connect.
  bool scheme_guessed = false;
  bool operator==(const Seed&) const = default;
};

// The http URL to fall back on, for a seed whose scheme was guessed.
inline std::string with_plain_scheme(const std::string& url) {
  return Url::parse("http" + url.substr(url.find(':'))).value().str();
}

}  // namespace weft
