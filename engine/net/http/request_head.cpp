#include "engine/net/http/request_head.hpp"

#include "core/ascii.hpp"
#include "engine/net/http/head_repair.hpp"

namespace weft::net {
namespace {

constexpr std::string_view mask = "[redacted]";

void append_cookie(std::string& header, std::string_view name, std::string_view value) {
  if (!header.empty()) header += "; ";
  if (!name.empty()) header.append(name).append("=");
  header += value;
}

}  // namespace

RequestHead::RequestHead(const Request& request, std::string_view user_agent,
                         const std::vector<const Header*>& access, const std::vector<const Cookie*>& cookies)
    : url_(request.url), method_(request.method), body_(request.body) {
  fields_.reserve(6 + access.size());
  set("User-Agent", user_agent);
  set("Accept", request.accept);
  // An archive holds bodies in their content codings, and these two are all that ReplayWeb.page can undo.
  set("Accept-Encoding", request.keep_wire ? "gzip, br" : "gzip, deflate, br, zstd");
  if (!request.referer.empty()) set("Referer", request.referer);
  if (!request.if_none_match.empty()) set("If-None-Match", request.if_none_match);
  if (!request.if_modified_since.empty()) set("If-Modified-Since", request.if_modified_since);
  std::string_view browsers_cookies;
  if (request.headers != nullptr) {
    for (const auto& [name, value] : *request.headers) {
      if (ascii::iequals(name, "cookie")) {
        browsers_cookies = value;
      } else {
        set(name, value, ascii::iequals(name, "authorization"));
      }
    }
  }
  if (method_ == "POST") set("Content-Length", body_length_ = std::to_string(body_.size()));
  for (const Header* header : access) {
    if (ascii::iequals(header->name, "cookie")) {
      add_cookie({}, header->value, true);
    } else {
      set(header->name, header->value, header->secret);
    }
  }
  for (const Cookie* cookie : cookies) add_cookie(cookie->name, cookie->value, cookie->secret);
  add_cookies_of_scripts(browsers_cookies);
  if (!cookies_.empty()) fields_.push_back({"Cookie", cookies_, shown_cookies_});
}

// A value with a control character is left out, since a line break in it would inject a header. The values
// of If-None-Match and If-Modified-Since come from crawled responses, so they cannot be trusted.
void RequestHead::set(std::string_view name, std::string_view value, bool secret) {
  if (std::any_of(value.begin(), value.end(), is_control)) return;
  std::erase_if(fields_, [name](const Field& field) { return ascii::iequals(field.name, name); });
  fields_.push_back({name, value, secret ? mask : value});
}

void RequestHead::add_cookie(std::string_view name, std::string_view value, bool secret) {
  append_cookie(cookies_, name, value);
  append_cookie(shown_cookies_, name, secret ? mask : value);
}

// The browser's cookies are copies of the jar's, which may be out of date, and those that scripts have set.
void RequestHead::add_cookies_of_scripts(std::string_view header) {
  if (header.empty() || std::any_of(header.begin(), header.end(), is_control)) return;
  const std::string known = "; " + cookies_;
  while (!header.empty()) {
    std::string_view value = ascii::trim(ascii::take_field(header, ';'));
    const std::string name(ascii::take_field(value, '='));
    if (known.find("; " + name + "=") == npos) add_cookie(name, value, false);
  }
}

// A caching proxy is made to ask the site (RFC 9111 5.2.1.1), or a recrawl could get the last crawl's pages.
void RequestHead::address_to_proxy(std::string authorization) {
  for_proxy_ = true;
  proxy_authorization_ = std::move(authorization);
  const auto is_cache_control = [](const Field& field) {
    return ascii::iequals(field.name, "cache-control");
  };
  if (std::ranges::none_of(fields_, is_cache_control)) set("Cache-Control", "max-age=0");
}

std::string RequestHead::serialise(std::string_view Field::*value, bool for_proxy) const {
  std::string text;
  text.reserve(256 + url_.str().size() + cookies_.size());
  text.append(method_)
      .append(" ")
      .append(for_proxy ? url_.str() : url_.target())
      .append(" HTTP/1.1\r\nHost: ")
      .append(url_.authority())
      .append("\r\n");
  for (const Field& field : fields_) text.append(field.name).append(": ").append(field.*value).append("\r\n");
  if (for_proxy && !proxy_authorization_.empty())
    text += "Proxy-Authorization: " + proxy_authorization_ + "\r\n";
  text.append("\r\n").append(body_);
  return text;
}

}  // namespace weft::net
