#include "engine/net/dns/watched_file.hpp"

#include <sys/stat.h>

#include <utility>

namespace weft::net {

bool WatchedFile::take_change() {
  Stamp stamp{};
  struct stat status {};
  if (stat(path_.c_str(), &status) == 0) {
    stamp = {static_cast<int64_t>(status.st_dev), static_cast<int64_t>(status.st_ino), status.st_size,
             status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  }
  return std::exchange(seen_, stamp) != stamp;
}

}  // namespace weft::net
