#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

// The parts of a page's Content that are only found on request. Like the rest, they borrow their text.
namespace weft {

enum class MediaTag : uint8_t { video, audio, source, track };
inline constexpr auto media_tag_names =
    std::to_array<std::string_view>({"video", "audio", "source", "track"});
constexpr std::string_view name(MediaTag value) { return media_tag_names[static_cast<size_t>(value)]; }

// A file that a video or audio element plays.
struct Media {
  std::string_view url;
  MediaTag tag = MediaTag::video;
  bool operator==(const Media&) const = default;
};

// Something more about one of Content::links.
struct LinkNote {
  uint32_t link = 0;  // Its index.
  std::string_view text;
  bool operator==(const LinkNote&) const = default;
};

// A reference that was meant to lead somewhere on the web, and can't.
struct MalformedLink {
  std::string_view written;
  std::string_view problem;  // In words.
  std::string_view tag;      // As in the report of broken links: "a", "img", "requisite" and so on.
  std::string_view text;
  bool operator==(const MalformedLink&) const = default;
};

// What scope.check_links needs to know of an HTML page, beyond its links' URLs.
struct LinkDetails {
  bool sought = false;  // If it is false, the lists are empty whatever the page holds.
  bool has_scripts = false;
  std::vector<std::string_view> ids;  // What a fragment can name: each id, and the name of each `a` element.
  std::vector<LinkNote> fragments;    // Each as written, without its "#", in the order of the links.
  std::vector<LinkNote> languages;    // The hreflang of each link with LinkCue::translation.
  std::vector<MalformedLink> malformed;
  bool operator==(const LinkDetails&) const = default;
};

}  // namespace weft
