#pragma once

#include <atomic>

#include "tests/support/dns_server.hpp"
#include "tests/support/http_server.hpp"

namespace weft::test {

// The web that the sample crawls were made from. What it serves for an edition must never change.
//
// A stored URL would fix the server's port, so the site's URLs have none and the server acts as the crawl's
// proxy. It answers each tunnel itself, on whichever port is free.
class SampleSite {
 public:
  // These two belong to different shards of two.
  static constexpr const char* main_host = "a.test";
  static constexpr const char* other_host = "c.test";
  // It has enough links to make the seen-set merge its first partition, which is this host's.
  static constexpr const char* large_host = "large76.test";

  SampleSite();

  // The arguments that lead a crawl here.
  Strings settings() const;
  RequestLog log() const { return server_.log(); }

  // Edition 2 changes, removes, breaks and adds a page. Edition 3 changes one more.
  void set_edition(int edition) { edition_ = edition; }
  // While this is set, requests for the main host's /5 get no answer.
  void set_stalling(bool stalling) { stalling_ = stalling; }
  bool has_stalled() const { return has_stalled_; }

 private:
  void answer(Exchange& exchange);

  std::atomic<int> edition_ = 1;
  std::atomic<bool> stalling_ = false;
  std::atomic<bool> has_stalled_ = false;
  DnsServer dns_;
  HttpServer server_;
};

}  // namespace weft::test
