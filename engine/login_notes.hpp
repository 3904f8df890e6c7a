#pragma once

#include "frontier/health/crawl_health.hpp"

// What the summary of a run says of logins that failed.
namespace weft {

// The cause and the way on, in a few sentences.
std::string describe_lost_login(const Settings& settings, const notice::LoginLost& lost);

// A note for each of the first few hosts at which a login seems never to have worked.
std::vector<std::string> login_notes(const Settings& settings, const CrawlHealth& health);

}  // namespace weft
