#pragma once

#include "engine/config/keys.hpp"

namespace weft::config {

// The key that reads, checks and stores all [[items]] tables.
Key items_key(std::vector<ItemSettings>& rules);

// Refuses text that is neither empty nor a CSS selector.
std::string read_selector(const Value& value);

}  // namespace weft::config
