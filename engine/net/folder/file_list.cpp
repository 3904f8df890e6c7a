#include "engine/net/folder/file_list.hpp"

#include <fmt/core.h>

#include <charconv>

#include "core/percent.hpp"
#include "core/special_urls.hpp"

namespace weft::net {
namespace {

constexpr size_t files_per_sitemap = 50'000;  // The limit of the sitemaps.org protocol.

void list_directory(const std::filesystem::path& root, const std::filesystem::path& directory,
                    const std::string& prefix, std::vector<std::string>& paths) {
  static constexpr EncodeSet file_name_set(" \"#<>?^`{}%\\");
  const std::string_view index = index_file_in(directory);
  std::error_code unreadable;
  for (std::filesystem::directory_iterator entry(directory, unreadable), end; entry != end;
       entry.increment(unreadable)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.')) continue;
    const std::string path = prefix + percent_encoded(name, file_name_set);
    std::error_code gone;
    const bool is_link = entry->is_symlink(gone);
    if (is_link && resolve_within(root, entry->path()).empty()) continue;
    if (entry->is_directory(gone)) {
      if (!is_link) list_directory(root, entry->path(), path + '/', paths);
    } else if (entry->is_regular_file(gone) && has_html_extension(name)) {
      paths.push_back(name == index ? prefix : path);
    }
  }
}

// Of the characters that XML gives a meaning, only "&" is left in a URL's path.
void append_sitemap_entry(std::string_view element, std::string_view url, std::string& xml) {
  xml += fmt::format("<{}><loc>", element);
  for (const char& c : url) xml += c == '&' ? std::string_view("&amp;") : std::string_view(&c, 1);
  xml += fmt::format("</loc></{}>\n", element);
}

}  // namespace

std::filesystem::path resolve_within(const std::filesystem::path& root, const std::filesystem::path& file) {
  std::error_code missing;
  const std::filesystem::path real = std::filesystem::canonical(file, missing);
  const bool is_inside =
      std::mismatch(root.begin(), root.end(), real.begin(), real.end()).first == root.end();
  return is_inside ? real : std::filesystem::path();
}

std::vector<std::string> list_html_files(const std::filesystem::path& root) {
  std::vector<std::string> paths;
  list_directory(root, root, "/", paths);
  std::ranges::sort(paths);
  return paths;
}

std::string folder_sitemap(const Folder& folder, std::string_view query) {
  const std::vector<std::string> paths = list_html_files(folder.path);
  std::string xml;
  if (query.empty() && paths.size() > files_per_sitemap) {
    for (size_t first = 0; first < paths.size(); first += files_per_sitemap)
      append_sitemap_entry("sitemap", folder.url(fmt::format("{}?{}", folder_list_path, first)), xml);
    return "<sitemapindex>\n" + xml + "</sitemapindex>\n";
  }
  size_t first = 0;
  std::from_chars(query.begin(), query.end(), first);
  for (size_t at = first; at < paths.size() && at - first < files_per_sitemap; ++at)
    append_sitemap_entry("url", folder.url(paths[at]), xml);
  return "<urlset>\n" + xml + "</urlset>\n";
}

}  // namespace weft::net
