#pragma once

#include "tests/support/test_pages.hpp"
#include "tests/support/weft.hpp"

namespace weft::test {

// `weft serve` on a free port.
class Served {
 public:
  explicit Served(const std::filesystem::path& crawl, const Strings& flags = {});

  uint16_t port() const { return port_.number(); }
  Process& process() { return process_; }

  // A connection on which `bytes` have been sent.
  synthetic::Descriptor send(std::string_view bytes) const;
  // All that the server says to `bytes`, until it closes the connection.
  std::string exchange(std::string_view bytes) const;
  std::string get(std::string_view target, std::string_view host = "localhost") const;
  boost::json::value json(std::string_view target) const;

  [[nodiscard]] bool comes_to_index(int64_t pages) const;

  // Starts a script of tests/web/. WEFT_URL and WEFT_CRAWL tell it of the server and the crawl.
  Process browse(std::string_view script, std::map<std::string, std::string> environment = {}) const;

 private:
  std::filesystem::path crawl_;
  ReservedPort port_;
  Process process_;
};

}  // namespace weft::test
