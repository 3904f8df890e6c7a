#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/requisite.hpp"

namespace weft {

struct CssReference {
  std::string text;
  Destination destination = Destination::image;
};

// The references in a style sheet's url(), image-set() and @import, unescaped but not resolved.
std::vector<CssReference> css_references(std::string_view css);

}  // namespace weft
