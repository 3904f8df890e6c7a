#include "parser/malformed_link.hpp"

#include "core/ascii.hpp"
#include "core/spelling.hpp"
#include "core/url_parser.hpp"

namespace weft {
namespace {

// As in "htps" and "httphttps". Real schemes such as "ftp" and "rtsp" are two edits away.
bool is_misspelt_http(std::string_view scheme) {
  constexpr size_t longest_slip = 12;
  if (scheme.size() > longest_slip) return false;
  return edit_distance(scheme, "http") == 1 || edit_distance(scheme, "https") == 1 ||
         (scheme.starts_with("ht") && scheme.find_first_not_of("htps") == npos);
}

// As in "localhost:3000/a" and "www.a.test:8080".
bool is_host_and_port(std::string_view scheme, std::string_view rest) {
  const std::string_view port = rest.substr(0, rest.find_first_of("/?#"));
  return (scheme == "localhost" || scheme.find('.') != npos) && !port.empty() &&
         std::ranges::all_of(port, ascii::is_digit);
}

}  // namespace

std::string_view why_malformed(std::string_view reference, const Url& base) {
  reference = ascii::trim(reference);
  std::string_view rest = reference;
  const std::string scheme = ascii::lowered(take_scheme(rest));
  if (scheme.empty() || scheme == "http" || scheme == "https") {
    // Only a host or a port can be invalid, and a relative reference has them after two slashes.
    const bool has_host = !scheme.empty() || reference.find_first_not_of("/\\") > 1;
    return !has_host || base.resolve(reference) ? "" : "its host or port is missing or not valid";
  }
  if (scheme == "file" || scheme.size() == 1) return "it names a file on its author's computer";
  if (is_misspelt_http(scheme)) return "its scheme is a misspelling of http or https";
  if (scheme.size() <= 7 && edit_distance(scheme, "mailto") == 1)
    return "its scheme is a misspelling of mailto";
  return is_host_and_port(scheme, rest) ? "it lacks http:// or https://" : "";
}

}  // namespace weft
