#pragma once

#include "engine/net/dns/hosts_file.hpp"

namespace weft::net {

// How this machine resolves names. Only tests use other values.
struct SystemDns {
  HostsFile hosts{"/etc/hosts"};
  const std::filesystem::path resolv_conf = "/etc/resolv.conf";
  const uint16_t port = 53;  // That of the servers in resolv.conf, which has no way to give one.
};

}  // namespace weft::net
