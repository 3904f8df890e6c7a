#pragma once

#include <string>

#include "core/response.hpp"

namespace weft::net {

// What went wrong in one step of a fetch, if anything.
struct Fault {
  Failure failure = Failure::none;
  std::string error;
  // If the server's certificate chain lacks an issuer that has yet to be downloaded, this is its URL.
  std::string missing_issuer;

  explicit operator bool() const { return failure != Failure::none; }
};

}  // namespace weft::net
