#pragma once

#include <string_view>

#include "core/settings.hpp"

namespace weft {

// Whether a request header is one that only states a preference, such as Accept-Language. Any other header
// may be an API key.
bool is_public_header(std::string_view name);

// Whether an [[access]] table sends anything that could identify the user.
bool holds_secret(const AccessSettings& table);

// Whether the crawl may be logged in at `host`, going by Settings::login_hosts.
bool has_login_at(const Settings& settings, std::string_view host);

}  // namespace weft
