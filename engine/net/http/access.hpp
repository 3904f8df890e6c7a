#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/address.hpp"
#include "core/settings.hpp"
#include "core/url.hpp"

namespace weft::net {

struct Header {
  std::string name;
  std::string value;
};

// "Basic " and the encoded pair (RFC 7617).
std::string basic_credentials(std::string_view user, std::string_view password);

// The [[access]] tables: which secret headers go to which hosts.
class Access {
 public:
  // Throws UsageError for a header that cannot be sent.
  explicit Access(const std::vector<AccessSettings>& tables);

  // The headers for `url`, to be sent to `address`. Over plain http to a public or unknown address, a host
  // gets them only if its pattern names the port, and that port is not one for TLS.
  std::vector<const Header*> headers_for(UrlView url, const std::optional<Address>& address) const;

 private:
  struct Pattern {
    static Pattern parse(std::string_view text);
    bool matches(UrlView url, bool exposed) const;

    std::string host;
    bool subdomains = false;
    std::optional<uint16_t> port;
  };
  struct Rule {
    std::vector<Pattern> patterns;
    std::vector<Header> headers;
  };

  std::vector<Rule> rules_;
};

}  // namespace weft::net
