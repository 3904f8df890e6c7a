#include "frontier/schedule/robots_reply.hpp"

#include <fmt/core.h>

#include "frontier/rules/redirect.hpp"
#include "parser/robots.hpp"

namespace weft {

RobotsReply read_robots_reply(const Response& response, std::string_view url, ContentDecoder& decoder) {
  using Kind = RobotsReply::Kind;
  const int status_class = response.status / 100;
  if (response.status == 429 || status_class >= 5) {
    return {Kind::unavailable, fmt::format("robots.txt answers {}", response.status)};
  }
  if (const auto target = redirect_target(response, url)) return {Kind::redirect, target->str()};
  if (status_class >= 3) return {};  // There is no file, so all is allowed.

  // Part of a file could allow what the rest forbids.
  if (response.failure != Failure::none) return {Kind::failure, response.error, response.failure};
  // One byte over its limit tells the parser that the last line may be cut.
  const DecodedBody body =
      decoder.decode(response.body.view(), response.content_encoding, max_robots_bytes + 1);
  if (body.state == DecodedBody::State::undecodable)
    return {Kind::unavailable, "robots.txt can't be decoded"};
  if (body.state == DecodedBody::State::damaged && !response.body_capped)
    return {Kind::unavailable, "robots.txt is cut short or damaged"};
  return {Kind::file, std::string(body.bytes)};
}

}  // namespace weft
