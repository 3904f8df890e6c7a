#include "frontier/rules/login_pages.hpp"

#include <re2/re2.h>

#include "core/ascii.hpp"

namespace weft {
namespace {

// "Sign in" and "sign_in.php" both give "signin".
std::string squeezed_name(std::string_view text) {
  std::string name = ascii::lowered(text.substr(0, text.find('.')));
  std::erase_if(name, [](char c) { return !ascii::is_alnum(c); });
  return name;
}

}  // namespace

bool is_login_page(UrlView url) {
  const auto names_login = [](std::string_view part) {
    const std::string name = squeezed_name(part);
    return name.ends_with("login") || ascii::has_token("auth authenticate authorize logon signin sso", name);
  };
  for (std::string_view rest = url.path(); !rest.empty();) {
    if (names_login(ascii::take_field(rest, '/'))) return true;
  }
  return names_login(url.host());
}

bool is_login_link(const Link& link) {
  static const re2::RE2 label(R"((?i)(.*(/|\|| or ))?\W*(log|sign)[ -]?(in|on)\W*((/|\|| or ).*)?)");
  return re2::RE2::FullMatch({link.text.data(), link.text.size()}, label);
}

bool has_password_field(std::string_view html) {
  static const re2::RE2 field(R"((?i)<input\s[^<>]*type\s*=\s*["']?password)", re2::RE2::Latin1);
  return re2::RE2::PartialMatch({html.data(), html.size()}, field);
}

bool redirects_to_login(const Page& page) {
  return page.outcome == Outcome::redirect && is_login_page(UrlView(page.redirect_to)) &&
         !is_login_page(UrlView(page.url));
}

}  // namespace weft
