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
  bool secret = true;  // It is kept out of the archive.
};

// "Basic " and the encoded pair (RFC 7617).
std::string basic_credentials(std::string_view user, std::string_view password);

// The [[access]] tables: which headers go to which hosts.
class Access {
 public:
  // Throws UsageError for a header that cannot be sent, or a secret that is meant for every host.
  explicit Access(const std::vector<AccessSettings>& tables);

  // The headers for `url`, to be sent to `address`. Over plain http to a public or unknown address, a host
  // gets secrets only if its pattern names the port, and that port is not one for TLS. Of two headers with
  // one name, the later is to be sent.
  std::vector<const Header*> headers_for(UrlView url, const std::optional<Address>& address) const;

 private:
  struct Pattern {
    static Pattern parse(std::string_view text);
    bool matches(UrlView url, bool exposed) const;

    std::string host;  // "*" for every host.
    bool subdomains = false;
    std::optional<uint16_t> port;
  };
  struct Rule {
    std::vector<Pattern> patterns;
    std::vector<Header> headers;
    bool secret = true;
  };

  std::vector<Rule> rules_;
};

}  // namespace weft::net
