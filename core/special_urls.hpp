#pragma once

#include "core/url.hpp"

// URLs that the crawl makes up for itself.
namespace weft {

// A folder that is crawled is a site on a host such as "public.folder.invalid". No real host can have such a
// name (RFC 6761 6.4).
inline constexpr std::string_view folder_domain = ".folder.invalid";
// The sitemap that is made for each folder, which lists all of its HTML files.
inline constexpr std::string_view folder_list_path = "/.all-files.xml";

constexpr bool is_folder_host(std::string_view host) { return host.ends_with(folder_domain); }
inline bool is_folder_url(std::string_view url) { return is_folder_host(UrlView(url).host()); }

// Under scope.check_links, each site is asked for a page of this name, to learn what it answers when a page
// is missing. The answer is recorded only if it is no error.
inline constexpr std::string_view decoy_name = "weft-no-such-page-7c1e94";

constexpr bool is_decoy(std::string_view url) { return url.find(decoy_name) != std::string_view::npos; }

}  // namespace weft
