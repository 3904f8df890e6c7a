#pragma once

#include <cstdint>
#include <string_view>

namespace weft {

enum class MediaKind : uint8_t {
  unknown,  // No usable Content-Type: the body has to tell.
  html,     // XHTML too.
  css,
  xml,  // RSS and Atom too.
  plain_text,
  other,
};

// `content_type` is the raw value of a Content-Type header, and may be empty.
MediaKind media_kind(std::string_view content_type);

// The type and subtype alone, such as "text/html", in the header's own letter case. Borrows `content_type`.
std::string_view media_essence(std::string_view content_type);

// Whether the header names XHTML or any other XML, in which a tag such as <script/> closes itself.
bool is_xhtml(std::string_view content_type);

bool is_javascript(std::string_view content_type);

// Whether the header says no more than that the body is XML, so that it may be an XHTML page.
bool is_plain_xml(std::string_view content_type);

// Whether a decoded body that was served as XML is an XHTML page, which browsers show as one.
bool has_xhtml_root(std::string_view body);

// The header's charset parameter without quotes, or empty. Borrows `content_type`.
std::string_view charset_parameter(std::string_view content_type);

// Whether a browser would take a decoded body that has no usable Content-Type for HTML.
bool looks_like_html(std::string_view body);

}  // namespace weft
