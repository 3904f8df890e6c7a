#pragma once

#include "core/settings.hpp"

namespace weft {

// What Settings::login_hosts is to hold. It reads the cookie file, and throws UsageError if that is unusable.
decltype(Settings::login_hosts) find_login_hosts(const Settings& settings);

}  // namespace weft
