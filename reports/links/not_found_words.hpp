#pragma once

#include "core/records.hpp"

namespace weft::reports {

// Whether the page is short, and its title or a top heading says "Page not found" and no more, in one of
// the commoner languages. An article about such errors has more to say, in its title or below it.
bool says_not_found(const Page& page);

}  // namespace weft::reports
