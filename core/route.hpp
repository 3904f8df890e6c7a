#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/settings.hpp"

// A route is a fragment such as "#/guide" or "#!/guide", by which a script chooses the page to show. A crawl
// that renders keeps it at the end of a URL, so that each route has a record of its own. UrlView then gives
// it as a part of the path or the query, and so the rules for traps and actions see it too. It must be taken
// off before the URL goes to a server.
namespace weft {

// The route of a link or URL in canonical spelling, with its "#". It is empty for any other fragment, and for
// the routes "#/" and "#!/", which show the same as none. An anchor after a second "#" is left out.
std::string route_in(std::string_view reference);

// `url` is canonical.
inline std::string_view without_route(std::string_view url) { return url.substr(0, url.find('#')); }
inline bool has_route(std::string_view url) { return url.find('#') != std::string_view::npos; }

// What a crawl makes of a URL that the user has typed.
inline std::string_view as_crawled(std::string_view url, const RenderSettings& render) {
  return render.is_on() ? url : without_route(url);
}

// Like Url::parse(), but it keeps a route.
std::optional<std::string> parse_with_route(std::string_view input);

}  // namespace weft
