#pragma once

#include <boost/json/object.hpp>

#include "search/results.hpp"

namespace weft::search {

// A hit as `weft search --json` and /api/search give it. It is declared apart from results.hpp so that only
// the files that build JSON include Boost.JSON.
boost::json::object to_object(const Hit& hit);

}  // namespace weft::search
