#pragma once

#include "core/response.hpp"
#include "frontier/rules/crawl_rules.hpp"

// What the browser may ask for, and what passes between it and a server. These are pure functions.
namespace weft::render {

// What a request is for.
enum class Use : uint8_t {
  script,  // Of the page or of a worker.
  style,
  data,
  frame,
  image,
  font_or_media,
  other,  // A beacon, a prefetch, an event stream, a report, a manifest and the like.
};

// A request as the browser has made it.
struct BrowserRequest {
  std::string url;  // Canonical, or empty if it is not an http or https URL.
  std::string method;
  Use use = Use::other;
  HeaderList headers;
  std::string body;
};

// The first value of a header, or an empty view.
std::string_view header_value(const HeaderList& headers, std::string_view name);

// `resource_type` is a Network.ResourceType of the DevTools protocol.
Use use_of(std::string_view resource_type, const HeaderList& headers);

// Why the request is not to be made for the page at `page`. It is empty if nothing speaks against it.
std::string refusal_of(const BrowserRequest& request, std::string_view page, const CrawlRules& rules);

// Whether a request for `url` from a document at `from` must go without cookies and secrets. A site can then
// neither act in the user's name at another, nor share a tracker's cookies with others.
bool is_cross_site(std::string_view url, std::string_view from, const CrawlRules& rules);

// The browser's headers that go on to the server. The fetcher sets the rest.
HeaderList headers_for_server(HeaderList headers, bool is_cross_site);
// The server's headers that go on to the browser, which gets the body whole and decoded.
HeaderList headers_for_browser(HeaderList headers);

// How long a response may be given to other pages too.
Duration cache_time(const BrowserRequest& request, const Response& response);

}  // namespace weft::render
