#include "engine/render/request_rules.hpp"

#include <fmt/core.h>

#include <charconv>

#include "core/ascii.hpp"
#include "core/domain.hpp"
#include "core/http_status.hpp"

namespace weft::render {
namespace {

using namespace std::chrono_literals;

constexpr size_t most_request_body_bytes = 1 << 20;
constexpr Duration longest_cache_time = 1h;
constexpr Duration guessed_cache_time = 5min;

bool is_among(std::string_view names, const HeaderList::value_type& header) {
  return ascii::has_token(names, header.first);
}

// RFC 9111 4.2. A response that has only a date of change is most likely a file.
Duration freshness(const Response& response) {
  const std::string control = ascii::lowered(header_value(response.headers, "Cache-Control"));
  if (ascii::contains_any(control, {"no-store", "no-cache"})) return {};
  constexpr std::string_view key = "max-age=";
  const size_t at = control.find(key);
  if (at == npos) return response.last_modified.empty() ? Duration() : guessed_cache_time;
  uint32_t seconds = 0;
  std::from_chars(control.data() + at + key.size(), control.data() + control.size(), seconds);
  return std::min<Duration>(std::chrono::seconds(seconds), longest_cache_time);
}

}  // namespace

std::string_view header_value(const HeaderList& headers, std::string_view name) {
  const auto found =
      std::ranges::find_if(headers, [&](const auto& header) { return ascii::iequals(header.first, name); });
  return found == headers.end() ? std::string_view() : found->second;
}

Use use_of(std::string_view resource_type, const HeaderList& headers) {
  const std::string_view accepted = header_value(headers, "Accept");
  if (!header_value(headers, "Sec-Purpose").empty() || !header_value(headers, "Service-Worker").empty() ||
      accepted == "text/event-stream")
    return Use::other;
  if (resource_type == "Image" || (resource_type == "Other" && accepted.starts_with("image/")))
    return Use::image;
  if (resource_type == "Script" || resource_type == "Other") return Use::script;
  if (resource_type == "Stylesheet") return Use::style;
  if (resource_type == "Document") return Use::frame;
  if (ascii::has_token("XHR Fetch Preflight", resource_type)) return Use::data;
  return ascii::has_token("Font Media TextTrack", resource_type) ? Use::font_or_media : Use::other;
}

std::string refusal_of(const BrowserRequest& request, std::string_view page, const CrawlRules& rules) {
  if (request.url.empty()) return "it is not an http or https URL";
  const UrlView url(request.url);
  if (request.method != "GET") {
    if (request.use != Use::data || !ascii::has_token("HEAD OPTIONS POST", request.method))
      return fmt::format("Weft sends no such {} request", request.method);
    if (request.body.size() > most_request_body_bytes) return "its body is over 1 MiB";
    if (rules.scope().trusts(url) && !rules.scope().trusts(UrlView(page)))
      return "the address guard keeps it out";
  }
  const auto veto = rules.veto_resource(url, page);
  return veto ? fmt::format("{}: {}", name(veto->reason), veto->detail) : "";
}

// The user vouches for each site that has a login, so one of those may use another's.
bool is_cross_site(std::string_view url, std::string_view from, const CrawlRules& rules) {
  const std::string_view host = UrlView(url).host();
  const std::string_view asker = UrlView(from).host();
  return registrable_domain(host) != registrable_domain(asker) &&
         !(rules.has_login_at(host) && rules.has_login_at(asker));
}

HeaderList headers_for_server(HeaderList headers, bool is_cross_site) {
  std::erase_if(headers, [&](const auto& header) {
    return is_among(
               "user-agent host accept-encoding content-length connection transfer-encoding te upgrade "
               "expect keep-alive range upgrade-insecure-requests",
               header) ||
           ascii::istarts_with(header.first, "if-") || ascii::istarts_with(header.first, "sec-ch-") ||
           ascii::istarts_with(header.first, "proxy-") || (is_cross_site && is_among("cookie", header));
  });
  return headers;
}

HeaderList headers_for_browser(HeaderList headers) {
  std::erase_if(headers, [](const auto& header) {
    return is_among(
        "content-encoding content-length transfer-encoding connection keep-alive content-disposition "
        "refresh alt-svc strict-transport-security report-to reporting-endpoints nel "
        "cross-origin-opener-policy origin-agent-cluster",
        header);
  });
  return headers;
}

// What a page is built from is kept whatever its headers say, since no site wants it asked for with each
// page.
Duration cache_time(const BrowserRequest& request, const Response& response) {
  if (request.method != "GET" || response.failure != Failure::none || response.status == 0 ||
      is_server_trouble(response.status))
    return {};
  return request.use == Use::data || request.use == Use::frame ? freshness(response) : longest_cache_time;
}

}  // namespace weft::render
