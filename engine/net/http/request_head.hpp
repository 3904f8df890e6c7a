#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/url.hpp"
#include "engine/net/cookies/cookie.hpp"
#include "engine/net/fetcher.hpp"
#include "engine/net/http/access.hpp"

namespace weft::net {

// The header fields and any body of one request, for either version of HTTP. It holds views into its
// constructor's arguments.
class RequestHead {
 public:
  struct Field {
    std::string_view name;
    std::string_view value;
    std::string_view shown;  // The value with its secrets masked.
  };

  RequestHead(const Request& request, std::string_view user_agent, const std::vector<const Header*>& access,
              const std::vector<const Cookie*>& cookies);
  RequestHead(const RequestHead&) = delete;

  UrlView url() const { return url_; }
  std::string_view method() const { return method_; }
  std::string_view body() const { return body_; }
  // Every field except Host, which HTTP/2 sends in another form.
  const std::vector<Field>& fields() const { return fields_; }

  // Makes text() a request for a proxy to forward. `authorization` is empty if the proxy needs none.
  void address_to_proxy(std::string authorization);

  std::string text() const { return serialise(&Field::value, for_proxy_); }
  // For the archive. It is the request to the site, with nothing that only a proxy was told.
  std::string text_without_secrets() const { return serialise(&Field::shown, false); }

 private:
  void set(std::string_view name, std::string_view value, bool secret = false);
  void add_cookie(std::string_view name, std::string_view value, bool secret);
  void add_cookies_of_scripts(std::string_view header);
  std::string serialise(std::string_view Field::*value, bool for_proxy) const;

  UrlView url_;
  std::string_view method_;
  std::string_view body_;
  std::string body_length_;
  std::vector<Field> fields_;
  std::string cookies_;
  std::string shown_cookies_;
  bool for_proxy_ = false;
  std::string proxy_authorization_;
};

}  // namespace weft::net
