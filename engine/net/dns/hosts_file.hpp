#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/address.hpp"
#include "engine/net/dns/watched_file.hpp"

namespace weft::net {

// A hosts(5) file as a sorted table, which all event loops share. The file is read at the first look-up, and
// again when it has changed. c-ares 1.18 would read it for every name, and block lists make it very long.
class HostsFile {
 public:
  explicit HostsFile(std::filesystem::path path) : file_(std::move(path)) {}

  // The addresses of a canonical host, IPv4 first. A file that cannot be read lists none.
  std::vector<Address> find(std::string_view host);

 private:
  struct Entry {
    std::string_view name;  // Borrows from text_.
    Address address;
  };

  void read();

  std::mutex mutex_;
  WatchedFile file_;
  std::string text_;
  std::vector<Entry> entries_;  // By name, and then in the order of the file.
};

}  // namespace weft::net
