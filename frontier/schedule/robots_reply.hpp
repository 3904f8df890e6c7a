#pragma once

#include "frontier/messages.hpp"
#include "parser/content_coding.hpp"

namespace weft {

// RFC 9309 2.3.1.2 asks a crawler to follow at least five.
inline constexpr uint8_t most_robots_redirects = 10;

// What the response to a request for robots.txt means, by RFC 9309 2.3.1.
RobotsReply read_robots_reply(const Response& response, std::string_view url, ContentDecoder& decoder);

}  // namespace weft
