#pragma once

#include "core/folders.hpp"
#include "engine/net/fetcher.hpp"

namespace weft::net {

// Answers the requests for the hosts of folders, as a static server would: see docs/crawling.md. It opens no
// file outside a folder, wherever a path or a symbolic link leads. Any thread may use it.
class FolderServer {
 public:
  // Throws UsageError if one of the paths is no folder, or holds no HTML file.
  explicit FolderServer(const std::vector<std::string>& paths);

  // Reads the file at once. A host that is no folder's is answered as one that does not exist.
  Response answer(const Request& request) const;

 private:
  std::vector<Folder> folders_;
};

}  // namespace weft::net
