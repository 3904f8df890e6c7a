#include "parser/media_type.hpp"

#include "core/ascii.hpp"
#include "core/byte_order_mark.hpp"

namespace weft {
namespace {

// Like ascii::take_field, but a separator inside double quotes does not count.
std::string_view take_unquoted_field(std::string_view& rest, char separator) {
  bool quoted = false;
  size_t end = 0;
  for (; end < rest.size() && (quoted || rest[end] != separator); ++end) {
    if (rest[end] == '"') quoted = !quoted;
    if (quoted && rest[end] == '\\') ++end;
  }
  const std::string_view field = rest.substr(0, end);
  rest.remove_prefix(std::min(end + 1, rest.size()));
  return field;
}

bool is_usable(std::string_view essence) {
  const size_t slash = essence.find('/');
  return slash != std::string_view::npos && slash > 0 && slash + 1 < essence.size() && essence != "*/*";
}

std::string_view find_charset(std::string_view parameters) {
  while (!parameters.empty()) {
    std::string_view value = ascii::trim(take_unquoted_field(parameters, ';'));
    if (!ascii::iequals(ascii::take_field(value, '='), "charset") || value.empty()) continue;
    if (!value.starts_with('"')) return value;
    value.remove_prefix(1);
    return ascii::take_field(value, '"');
  }
  return {};
}

struct MediaType {
  std::string_view essence;
  std::string_view charset;
};

// The Fetch Standard's "extract a MIME type": of repeated headers, joined by commas, the last usable one
// counts.
MediaType parse(std::string_view content_type) {
  MediaType type;
  while (!content_type.empty()) {
    std::string_view value = take_unquoted_field(content_type, ',');
    const std::string_view essence = ascii::trim(value.substr(0, value.find(';')));
    if (!is_usable(essence)) continue;
    // Browsers end the type at a space too, as in "text/html charset=utf-8".
    const std::string_view name = essence.substr(0, essence.find_first_of(" \t"));
    const std::string_view charset = find_charset(value.substr(std::min(value.find(';'), value.size())));
    if (!charset.empty() || !ascii::iequals(name, type.essence)) type.charset = charset;
    type.essence = name;
  }
  return type;
}

// The start of a body in ASCII, without its byte order mark.
std::string sniffable_start(std::string_view body) {
  constexpr size_t sniffed_bytes = 1445;
  body = body.substr(0, sniffed_bytes);
  const ByteOrderMark mark = find_web_mark(body).value_or(ByteOrderMark{});
  std::string start(body.substr(mark.size_bytes));
  if (mark.is_utf16()) std::erase(start, '\0');
  return start;
}

bool starts_with_html_tag(std::string_view text) {
  for (const std::string_view tag :
       {"<!doctype html", "<html", "<head", "<script", "<iframe", "<h1", "<div", "<font", "<table", "<a",
        "<style", "<title", "<b", "<body", "<br", "<p"}) {
    if (text.size() > tag.size() && ascii::istarts_with(text, tag) &&
        (ascii::is_space(text[tag.size()]) || text[tag.size()] == '>'))
      return true;
  }
  return false;
}

}  // namespace

MediaKind media_kind(std::string_view content_type) {
  const std::string type = ascii::lowered(parse(content_type).essence);
  if (type.empty() || type == "unknown/unknown" || type == "application/unknown") return MediaKind::unknown;
  if (type == "text/html" || type == "application/xhtml+xml") return MediaKind::html;
  if (type == "text/css") return MediaKind::css;
  if (type == "text/plain") return MediaKind::plain_text;
  const bool xml = type == "text/xml" || type == "application/xml" ||
                   (type.ends_with("+xml") && !type.starts_with("image/"));
  return xml ? MediaKind::xml : MediaKind::other;
}

std::string_view media_essence(std::string_view content_type) { return parse(content_type).essence; }

bool is_xhtml(std::string_view content_type) {
  return ascii::iequals(parse(content_type).essence, "application/xhtml+xml") ||
         media_kind(content_type) == MediaKind::xml;
}

// Of the MIME Sniffing Standard's sixteen names for it, these are in use.
bool is_javascript(std::string_view content_type) {
  return ascii::has_token(
      "text/javascript application/javascript application/x-javascript text/x-javascript text/ecmascript "
      "application/ecmascript",
      parse(content_type).essence);
}

bool is_plain_xml(std::string_view content_type) {
  return ascii::has_token("application/xml text/xml", parse(content_type).essence);
}

bool has_xhtml_root(std::string_view body) {
  const std::string start = sniffable_start(body);
  // The root is the first tag that is not a declaration, a doctype or a comment.
  for (size_t at = start.find('<'); at != npos; at = start.find('<', at + 1)) {
    const std::string_view tag = std::string_view(start).substr(at + 1);
    if (tag.starts_with("!--")) at = start.find("-->", at);
    if (at == npos) break;
    if (!tag.starts_with('!') && !tag.starts_with('?'))
      return tag.substr(0, tag.find_first_of(" \t\r\n>")) == "html";
  }
  return false;
}

std::string_view charset_parameter(std::string_view content_type) { return parse(content_type).charset; }

// The patterns are the MIME Sniffing Standard's. Beyond it, Weft looks past a byte order mark, and accepts
// XHTML after an XML declaration.
bool looks_like_html(std::string_view body) {
  const std::string start = ascii::lowered(sniffable_start(body));
  const std::string_view text = ascii::trim(start);
  if (text.starts_with("<?xml")) return starts_with_html_tag(ascii::trim(text.substr(text.find('>') + 1)));
  return text.starts_with("<!--") || starts_with_html_tag(text);
}

}  // namespace weft
