#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft {

// A folder that is crawled as if a static server served it.
struct Folder {
  std::filesystem::path path;
  std::string host;  // See core/special_urls.hpp.

  std::string url(std::string_view target) const { return "http://" + host + std::string(target); }
};

// Gives each folder a host of its own, made from its name.
std::vector<Folder> name_folders(const std::vector<std::string>& paths);

// Whether the file's extension is that of an HTML page, in any letter case.
bool has_html_extension(const std::filesystem::path& file);

// The name of the file that stands for the directory, such as "index.html". It is empty if there is none.
std::string_view index_file_in(const std::filesystem::path& directory);

}  // namespace weft
