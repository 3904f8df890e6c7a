#include "core/folders.hpp"

#include <fmt/core.h>

#include "core/ascii.hpp"
#include "core/special_urls.hpp"

namespace weft {
namespace {

// "My_Site" gives "my-site".
std::string host_label_of(const std::filesystem::path& path) {
  constexpr size_t longest_label = 40;
  std::string label;
  for (const char c : path.filename().native().substr(0, longest_label)) {
    if (ascii::is_alnum(c)) {
      label += ascii::to_lower(c);
    } else if (!label.empty() && label.back() != '-') {
      label += '-';
    }
  }
  if (label.ends_with('-')) label.pop_back();
  return label.empty() ? "site" : label;
}

}  // namespace

std::vector<Folder> name_folders(const std::vector<std::string>& paths) {
  std::vector<Folder> folders;
  for (const std::string& path : paths) {
    const std::string label = host_label_of(path);
    std::string host = label + std::string(folder_domain);
    for (int number = 2; std::ranges::count(folders, host, &Folder::host) > 0; ++number)
      host = fmt::format("{}-{}{}", label, number, folder_domain);
    folders.push_back({path, std::move(host)});
  }
  return folders;
}

bool has_html_extension(const std::filesystem::path& file) {
  const std::string extension = ascii::lowered(file.extension().native());
  return extension == ".html" || extension == ".htm" || extension == ".xhtml";
}

std::string_view index_file_in(const std::filesystem::path& directory) {
  for (const std::string_view name : {"index.html", "index.htm"}) {
    if (std::error_code missing; std::filesystem::is_regular_file(directory / name, missing)) return name;
  }
  return {};
}

}  // namespace weft
