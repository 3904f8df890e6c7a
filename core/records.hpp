#pragma once

#include <optional>
#include <vector>

#include "core/hash.hpp"
#include "core/link_details.hpp"
#include "core/outcome.hpp"
#include "core/requisite.hpp"
#include "core/time.hpp"

// What a crawl learns. Records own no text: they borrow it from the parser or reader that made them, until
// its next call. All text is valid UTF-8, all URLs are canonical, and an empty view is a missing value.
namespace weft {

enum class LinkTag : uint8_t { a, area, iframe, frame, link, meta };
inline constexpr auto link_tag_names =
    std::to_array<std::string_view>({"a", "area", "iframe", "frame", "link", "meta"});
constexpr std::string_view name(LinkTag value) { return link_tag_names[static_cast<size_t>(value)]; }

// What a link's other attributes say of it.
enum class LinkCue : uint8_t {
  none,
  other_method,  // A script sends it as a request other than GET, as data-method="delete" does.
  confirmation,  // It asks "Are you sure?" first.
  translation,   // It is a link element with rel=alternate and hreflang.
};

struct Link {
  std::string_view url;
  std::string_view text;
  std::string_view rel;
  LinkTag tag = LinkTag::a;
  LinkCue cue = LinkCue::none;
  std::string_view
      label;  // For a link that shows only an icon: its aria-label, its title or its image's alt.
  bool operator==(const Link&) const = default;
};

struct Meta {
  std::string_view name;
  std::optional<std::string_view> content;
  bool operator==(const Meta&) const = default;
};

struct Image {
  std::string_view url;
  std::optional<std::string_view> alt;  // An empty alt marks a decorative image; a missing one is a fault.
  std::string_view title;
  std::optional<uint32_t> width;
  std::optional<uint32_t> height;
  bool from_meta = false;  // The image comes from og:image, so it has no alt attribute.
  bool operator==(const Image&) const = default;
};

struct Heading {
  uint8_t level = 1;
  std::string_view text;
  bool operator==(const Heading&) const = default;
};

// One field of an item. A field that is not a list has one value, or none if its selector matched nothing.
struct ItemField {
  std::string_view name;
  bool is_list = false;
  std::vector<std::string_view> values;
  bool operator==(const ItemField&) const = default;
};

// What an [[items]] rule took from a page, with the fields in the rule's order.
struct Item {
  std::string_view rule;
  std::vector<ItemField> fields;
  bool operator==(const Item&) const = default;
};

// What the parser finds in a body.
struct Content {
  std::string_view title;
  std::string_view description;
  std::string_view keywords;
  std::string_view lang;
  std::string_view canonical;
  std::string_view text;
  bool noindex = false;
  bool nofollow = false;
  std::vector<Link> links;
  std::vector<Meta> meta;
  std::vector<Image> images;
  std::vector<Heading> headings;
  std::vector<std::string_view> json_ld;  // Each block's source, which may not be valid JSON.
  std::vector<Requisite> requisites;      // What is needed to show the page; found only when asked for.
  std::string_view outline;               // The structure of the text, as content/outline.hpp encodes it.
  std::vector<Item> items;
  std::vector<Media> media;  // Found only when asked for.
  LinkDetails link_details;
  std::string_view import_map;  // As parser/import_map.hpp encodes it. Found only when asked for.
  bool operator==(const Content&) const = default;
};

// Why a URL was fetched.
enum class Purpose : uint8_t {
  page,
  sitemap,
  requisite,   // What a browser loads for a page, such as an image or a script.
  link_check,  // Outside the scope: only its status matters.
  domain_root  // Stands for its whole domain in a walk.
};

// How a recrawl failed to get a page whose earlier content is kept.
struct Setback {
  Outcome outcome = Outcome::ok;  // It stays `ok` if no request was made.
  uint16_t status = 0;
  std::string_view error;

  bool operator==(const Setback&) const = default;
};

struct Page {
  std::string_view url;
  Purpose purpose = Purpose::page;
  Outcome outcome = Outcome::ok;
  std::string_view error;  // What went wrong, in words.
  uint16_t status = 0;     // 0 if no response came.
  WallTime fetched_at;
  uint32_t elapsed_ms = 0;
  uint16_t depth = 0;
  std::string_view parent;
  std::string_view content_type;
  std::optional<uint64_t> bytes;  // The decoded body's size; missing if no body was downloaded.
  Truncation truncation = Truncation::none;
  std::string_view redirect_to;
  std::optional<Hash128> content_hash;  // The decoded body's hash.
  std::string_view etag;
  std::string_view last_modified;
  // These two describe the last WARC record that holds the page's payload. The digest is empty if there is
  // none.
  std::string_view archive_digest;
  WallTime archived_at;
  uint32_t pass = 0;  // 0 in the first crawl, then one more for each recrawl.
  Change change = Change::none;
  Setback setback;  // Set only with Change::unreachable.
  bool requisites_sought = false;
  bool rendered = false;  // The content and its hash come from the DOM that a browser made of the body.
  // A hash of the text, for a record that is stored without it. See hash_of_text().
  uint64_t dropped_text_hash = 0;
  // How often the page has been found changed, as frontier/rules/change_history.hpp encodes it.
  std::string_view history;
  // For a sitemap, when each of its links is said to have changed, as parser/sitemap_dates.hpp encodes it.
  std::string_view lastmods;
  std::string_view embedding;  // How the URL is part of another page, as Embedding::encode() gives it.
  Content content;
  std::string_view unknown_fields;  // Stored by a later release, and kept when the record is written again.
  std::string_view latest_error() const { return change == Change::unreachable ? setback.error : error; }
  uint64_t hash_of_text() const { return dropped_text_hash != 0 ? dropped_text_hash : hash64(content.text); }
  // Whether the response was read to its end, or was a redirect.
  bool is_sound() const {
    return outcome == Outcome::redirect || (outcome == Outcome::ok && truncation == Truncation::none);
  }
  bool operator==(const Page&) const = default;
};

struct Skipped {
  std::string_view url;
  std::string_view parent;
  SkipReason reason = SkipReason::robots;
  std::string_view detail;  // The rule, limit or address behind the reason.
  uint16_t depth = 0;
  Purpose purpose = Purpose::page;
  bool operator==(const Skipped&) const = default;
};

}  // namespace weft
