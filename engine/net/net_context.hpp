#pragma once

#include "engine/net/address_guard.hpp"
#include "engine/net/cookies/cookie.hpp"
#include "engine/net/dns/system_dns.hpp"
#include "engine/net/fetcher.hpp"
#include "engine/net/folder/folder_server.hpp"
#include "engine/net/http/access.hpp"
#include "engine/net/proxy/proxy.hpp"
#include "engine/net/tls/tls_context.hpp"

namespace weft {

// All event loops share this. Every member is constant except `dns` and `tls`, which have their own locks.
struct NetContext::State {
  explicit State(const Settings& settings);

  const FetchSettings fetch;
  const std::string user_agent;
  const net::AddressGuard guard;
  const net::Access access;
  const net::ProxyRules proxies;
  const std::vector<net::Cookie> file_cookies;
  const net::FolderServer folders;
  net::SystemDns dns;
  net::TlsContext tls;
};

}  // namespace weft
