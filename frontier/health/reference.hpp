#pragma once

#include <cstdint>
#include <string>

namespace weft {

// How much a good response shows to be working. Each value shows more than the one before it, since a web
// server can go on sending files while the application behind its pages is down. These numbers are stored.
enum class Proof : uint8_t {
  nothing,
  file,
  page,
  no_login_link,  // A login was sent, and the page does not offer to log in.
  login,          // The page has a link for logging out, so the site knows who is asking.
};

// A URL that has worked. When other URLs of its origin fail, asking for it again shows whether the fault lies
// with them or with the whole origin.
struct Reference {
  std::string url;
  Proof proof = Proof::nothing;
};

}  // namespace weft
