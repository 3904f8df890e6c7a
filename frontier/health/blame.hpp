#pragma once

#include "core/outcome.hpp"
#include "core/response.hpp"

// What each kind of failure says on its face, before any other evidence is weighed.
namespace weft {

enum class Blame : uint8_t {
  url,              // The URL is tried again later, and the origin's other URLs go on.
  url_for_good,     // Another attempt at the URL would end the same way.
  origin,           // No connection was made. The whole origin waits, and no URL is charged an attempt.
  origin_for_good,  // The same, but it is only worth waiting for if the origin has worked before.
};

Blame blame_of(Failure failure);
Outcome outcome_of(Failure failure);

// Whether the failure is a matter for OriginHealth, and not for the URL's own retries.
inline bool concerns_origin(Failure failure) {
  return blame_of(failure) == Blame::origin || blame_of(failure) == Blame::origin_for_good;
}

}  // namespace weft
