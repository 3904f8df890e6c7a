#pragma once

#include <string>
#include <unordered_map>

#include "engine/net/async.hpp"
#include "engine/net/fetcher.hpp"
#include "engine/net/tls/issuer_cache.hpp"

namespace weft::net {

struct Client;

// Downloads the intermediate certificates that servers leave out, for one event loop. Whoever wrote the
// certificate chose the URL, so a download is an ordinary transfer, under the address guard and through any
// proxy, that carries no cookie or credential.
class IssuerDownloader {
 public:
  explicit IssuerDownloader(Client& client) : client_(client) {}

  // Returns when the IssuerCache has a result for `url`. Requests that need the same URL share one download,
  // which waits for its turn at an address as `needed_by` would.
  Awaitable<> download(std::string url, const Request& needed_by);

 private:
  Awaitable<IssuerCache::Download> follow(std::string url, const Request& needed_by);

  Client& client_;
  // The downloads in progress, by URL. Each timer is cancelled when its download ends.
  std::unordered_map<std::string, std::shared_ptr<Timer>> running_;
};

}  // namespace weft::net
