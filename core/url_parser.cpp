#include "core/url_parser.hpp"

#include <charconv>

#include "core/ascii.hpp"
#include "core/percent.hpp"
#include "core/url_host.hpp"

namespace weft {
namespace {

bool is_slash(char c) { return c == '/' || c == '\\'; }
bool is_tab_or_newline(char c) { return c == '\t' || c == '\n' || c == '\r'; }
bool is_control_or_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

std::string_view trimmed(std::string_view input) {
  while (!input.empty() && is_control_or_space(input.front())) input.remove_prefix(1);
  while (!input.empty() && is_control_or_space(input.back())) input.remove_suffix(1);
  return input;
}

std::string_view take_until_slash(std::string_view& path) {
  const std::string_view part(path.begin(), std::find_if(path.begin(), path.end(), is_slash));
  path.remove_prefix(part.size());
  return part;
}

bool append_port(std::string_view digits, bool secure, Buffer& out) {
  if (digits.empty()) return true;
  uint16_t port = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), port);
  if (error != std::errc() || end != digits.data() + digits.size()) return false;
  if (port == (secure ? 443 : 80)) return true;
  out.push_back(':');
  out.append(std::to_string(port));
  return true;
}

bool append_origin(bool secure, std::string_view authority, Buffer& out) {
  authority.remove_prefix(authority.rfind('@') + 1);
  const size_t colon = authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
  out.append(secure ? "https://" : "http://");
  return append_host(authority.substr(0, colon), out) &&
         (colon == npos || append_port(authority.substr(colon + 1), secure, out));
}

// 1 for ".", 2 for "..", however they are spelled. Anything else is an ordinary segment.
size_t count_dots(std::string_view segment) {
  size_t dots = 0;
  for (; !segment.empty(); ++dots) {
    if (segment.front() != '.' && escaped_byte(segment) != '.') return 0;
    segment.remove_prefix(segment.front() == '.' ? 1 : 3);
  }
  return dots;
}

// `out` ends with a slash, and its path begins at `root`.
void append_segments(std::string_view path, size_t root, Buffer& out) {
  while (!path.empty()) {
    const std::string_view segment = take_until_slash(path);
    const size_t dots = count_dots(segment);
    if (dots == 2) {
      if (out.size() > root + 1) out.truncate(out.view().rfind('/', out.size() - 2) + 1);
    } else if (dots != 1) {
      append_percent_encoded(segment, path_encode_set, out);
      if (!path.empty()) out.push_back('/');
    }
    if (!path.empty()) path.remove_prefix(1);
  }
}

void append_absolute_path(std::string_view path, Buffer& out) {
  out.push_back('/');
  append_segments(path.substr(path.empty() ? 0 : 1), out.size() - 1, out);
}

void append_relative_path(std::string_view path, const UrlView& base, Buffer& out) {
  if (path.empty()) return out.append(base.path());
  if (is_slash(path.front())) return append_absolute_path(path, out);
  const size_t root = out.size();
  out.append(base.path().substr(0, base.path().rfind('/') + 1));
  append_segments(path, root, out);
}

void append_query(std::string_view query, const QueryEncoder& encoder, Buffer& out) {
  const auto same_in_every_encoding = [](char c) { return c >= ' ' && c <= '~'; };
  out.push_back('?');
  if (encoder && !std::all_of(query.begin(), query.end(), same_in_every_encoding)) {
    append_percent_encoded(encoder(query), query_encode_set, out);
  } else {
    append_percent_encoded(query, query_encode_set, out);
  }
}

// `input` has no fragment, tab or newline.
bool append_url(std::string_view input, const UrlView* base, const QueryEncoder& encoder, Buffer& out) {
  const std::string_view scheme = take_scheme(input);
  if (scheme.empty() && base == nullptr) return false;
  const bool secure = scheme.empty() ? base->secure() : ascii::iequals(scheme, "https");
  if (!scheme.empty() && !secure && !ascii::iequals(scheme, "http")) return false;

  const size_t query_at = input.find('?');
  std::string_view path = input.substr(0, query_at);
  const bool two_slashes = path.size() >= 2 && is_slash(path[0]) && is_slash(path[1]);
  if (base == nullptr || base->secure() != secure || two_slashes) {
    while (!path.empty() && is_slash(path.front())) path.remove_prefix(1);
    if (!append_origin(secure, take_until_slash(path), out)) return false;
    append_absolute_path(path, out);
  } else if (input.empty()) {
    out.append(base->str());
  } else {
    out.append(base->origin());
    append_relative_path(path, *base, out);
  }
  if (query_at != npos) append_query(input.substr(query_at + 1), encoder, out);
  return true;
}

}  // namespace

std::string_view take_scheme(std::string_view& input) {
  if (input.empty() || !ascii::is_alpha(input.front())) return {};
  const auto in_scheme = [](char c) { return ascii::is_alnum(c) || c == '+' || c == '-' || c == '.'; };
  const auto* const end = std::find_if_not(input.begin(), input.end(), in_scheme);
  return end != input.end() && *end == ':' ? ascii::take_field(input, ':') : std::string_view();
}

bool append_parsed_url(std::string_view input, const UrlView* base, const QueryEncoder& encoder,
                       Buffer& out) {
  input = trimmed(input);
  input = input.substr(0, input.find('#'));
  std::string unwrapped;
  if (std::any_of(input.begin(), input.end(), is_tab_or_newline)) {
    unwrapped = input;
    std::erase_if(unwrapped, is_tab_or_newline);
    input = unwrapped;
  }
  const size_t start = out.size();
  if (append_url(input, base, encoder, out)) return true;
  out.truncate(start);
  return false;
}

}  // namespace weft
