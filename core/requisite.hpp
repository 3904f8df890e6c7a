#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/url.hpp"

// What a browser loads in order to show a page, and how it asks for it.
namespace weft {

// What a page uses a requisite for, as the Fetch Standard calls it. These numbers are stored.
enum class Destination : uint8_t { other, image, style, script, frame, manifest };
inline constexpr size_t destinations = static_cast<size_t>(Destination::manifest) + 1;

struct Requisite {
  std::string_view url;
  Destination destination = Destination::other;
  // Only a script decides whether it is loaded, so it is no fault of the page if it is missing.
  bool is_guess = false;
  bool operator==(const Requisite&) const = default;
};

// How a URL is part of a page. It holds across redirects, and is kept for the next recrawl.
struct Embedding {
  // 1 for what a page names, 2 for what that names, and so on. It is 0 if the URL is no part of a page.
  uint8_t nesting = 0;
  Destination destination = Destination::other;
  std::string referrer;  // What named the URL. It is empty if that is its parent, as it is until a redirect.
  std::string import_map;            // For a script, that of its page, as parser/import_map.hpp encodes it.
  bool is_in_outside_frame = false;  // It is named by a frame from outside the scope, or by a part of one.

  // Frames are followed only this deep, and only these requisites go before pages. A site can make a chain of
  // either that has no end.
  static constexpr uint8_t usual_nesting = 5;
  bool is_near_its_page() const { return nesting > 0 && nesting <= usual_nesting; }

  std::string referrer_or(std::string_view parent) const {
    return std::string(referrer.empty() ? parent : referrer);
  }

  // The stored form is empty if `nesting` is 0. decode() throws wire::Malformed.
  std::string encode() const;
  static Embedding decode(std::string_view stored);
  bool operator==(const Embedding&) const = default;
};

// The Accept header that a browser sends (Fetch Standard 4, "fetch").
std::string_view accept_header(Destination destination);

// The Referer header under the default policy, strict-origin-when-cross-origin. It is empty if none is sent.
std::string referer_header(UrlView referrer, UrlView target);

}  // namespace weft
