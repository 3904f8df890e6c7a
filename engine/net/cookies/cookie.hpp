#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/url.hpp"

namespace weft::net {

// RFC 6265 5.3
struct Cookie {
  std::string name;
  std::string value;
  std::string domain;
  std::string path;
  std::chrono::sys_seconds expires = std::chrono::sys_seconds::max();
  bool host_only = true;
  bool secure_only = false;
  bool http_only = false;
  bool secret = false;    // It came from the user's cookie file, or replaced one that did.
  uint64_t last_set = 0;  // Higher for a cookie that a server has set or renewed more recently.

  bool matches(UrlView url) const;
};

// Returns nothing if `url` may not set this cookie, or if it could not safely be sent back.
std::optional<Cookie> parse_set_cookie(std::string_view header, UrlView url, std::chrono::sys_seconds now);

// Reads a Netscape cookie file. Throws UsageError, naming the line but never quoting it.
std::vector<Cookie> read_cookie_file(const std::filesystem::path& file);

}  // namespace weft::net
