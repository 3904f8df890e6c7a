#pragma once

#include <string>

#include "content/layout.hpp"

namespace weft {

// Who wrote a page, and when. Either is empty if the page does not say.
struct Byline {
  std::string author;     // Several authors are joined by "; ".
  std::string published;  // RFC 3339, or a date alone.
};

Byline byline_of(const content::Layout& layout);

}  // namespace weft
