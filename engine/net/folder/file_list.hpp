#pragma once

#include "core/folders.hpp"

namespace weft::net {

// Whether `file` is `root` or lies below it, once every symbolic link is followed. `root` is canonical. If
// so, it returns the file's canonical path, and otherwise an empty one.
std::filesystem::path resolve_within(const std::filesystem::path& root, const std::filesystem::path& file);

// The paths of a folder's HTML files, as they are in URLs, sorted. An index file is listed as its directory.
// Hidden names are left out, and so is whatever lies behind a symbolic link to a directory.
std::vector<std::string> list_html_files(const std::filesystem::path& root);

// The sitemap of the folder's HTML files. If they are too many for one, it is an index of parts, and
// `query` says which of those is wanted.
std::string folder_sitemap(const Folder& folder, std::string_view query);

}  // namespace weft::net
