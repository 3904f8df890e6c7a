#include "engine/config/secrets.hpp"

#include <fmt/core.h>

#include "core/ascii.hpp"
#include "core/domain.hpp"
#include "core/logins.hpp"
#include "core/percent.hpp"
#include "engine/config/keys.hpp"
#include "engine/config/seed_text.hpp"
#include "engine/config/text_file.hpp"

namespace weft::config {
namespace {

bool is_word(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [&](char c) {
    return ascii::is_alnum(c) || punctuation.find(c) != npos;
  });
}

std::string environment_value(const Value& value, const std::string& name) {
  const char* found = std::getenv(name.c_str());
  if (found == nullptr || *found == '\0')
    value.refuse(fmt::format("the environment variable {} is not set, or empty", name));
  if (has_control_character(found))
    value.refuse(fmt::format("the environment variable {} holds a line break or control character", name));
  return found;
}

// Percent-encodes text for the credentials of a URL. A colon stays, so that one variable can hold
// "user:password".
std::string as_userinfo(std::string_view text) {
  static constexpr EncodeSet reserved(" \"#%/;<=>?@[\\]^`{|}");
  return percent_encoded(text, reserved);
}

std::string expand(const Value& value, bool is_url = false) {
  std::string_view rest = value.single_line();
  std::string text;
  for (size_t at = rest.find("${"); at != npos; at = rest.find("${")) {
    const bool escaped = at > 0 && rest[at - 1] == '$';
    text += rest.substr(0, at);
    rest.remove_prefix(at + 2);
    if (escaped) {
      text += '{';
      continue;
    }
    const bool closed = rest.find('}') != npos;
    const std::string name(ascii::take_field(rest, '}'));
    if (!closed || !is_word(name, "_"))
      value.refuse("a variable is written ${NAME}, and a plain ${ is written $${");
    const std::string secret = environment_value(value, name);
    text += is_url && rest.find('@') != npos ? as_userinfo(secret) : secret;
  }
  return text += rest;
}

// Reads a URL with one of `schemes`. A URL without a scheme gets the first of them.
std::string read_server_url(const Value& value, std::string_view schemes, std::string_view example) {
  const std::string text(ascii::trim(expand(value, true)));
  if (text.empty() || ascii::iequals(text, "none")) return "";
  const size_t mark = text.find("://");
  const std::string scheme =
      ascii::lowered(mark == npos ? schemes.substr(0, schemes.find(',')) : text.substr(0, mark));
  const std::string rest = text.substr(mark == npos ? 0 : mark + 3);
  if (scheme.empty() || !ascii::has_token(schemes, scheme))
    value.refuse(fmt::format("the scheme is one of: {}", schemes));
  const std::string_view authority = std::string_view(rest).substr(0, rest.find_first_of("/?#"));
  if (rest.find('@', authority.size()) != npos ||
      !parse_host_and_port(authority.substr(authority.rfind('@') + 1)))
    value.refuse(
        fmt::format("takes a URL such as {}, with any / ? or # in the password percent-encoded", example));
  return scheme + "://" + rest;
}

std::string read_host_pattern(const Value& value) {
  const std::string text = expand(value);
  if (ascii::trim(text) == "*") return "*";
  const bool wildcard = text.starts_with("*.");
  const auto server = parse_host_and_port(ascii::trim(std::string_view(text).substr(wildcard ? 2 : 0)));
  if (!server || (wildcard && is_ip_literal(server->host)))
    value.refuse(excerpt(value.scalar) + " is not a host such as a.test, *.a.test, a.test:8443 or *");
  return (wildcard ? "*." : "") + server->host +
         (server->port != 0 ? ":" + std::to_string(server->port) : "");
}

std::vector<std::pair<std::string, std::string>> read_headers(const Value& table) {
  constexpr std::string_view reserved =
      "connection content-length host keep-alive te transfer-encoding upgrade";
  if (table.kind != Value::Kind::table) table.refuse(R"(takes a table, as in { X-Token = "${TOKEN}" })");
  std::vector<std::pair<std::string, std::string>> headers;
  for (const Value& header : table.items) {
    const std::string name = header.key.substr(table.key.size() + 1);
    if (!is_word(name, "!#$%&'*+-.^_`|~"))
      table.refuse("a header's name has a character that HTTP forbids, such as a space or colon");
    if (ascii::has_token(reserved, name))
      header.refuse("this header belongs to the connection, and can't be set");
    headers.emplace_back(name, ascii::trim(expand(header)));
  }
  std::sort(headers.begin(), headers.end());
  return headers;
}

// Whether a pattern covers sites that have different owners, as "*" and "*.co.uk" do.
bool covers_any_owner(std::string_view pattern) {
  return pattern == "*" ||
         (pattern.starts_with("*.") && is_public_suffix(pattern.substr(2, pattern.find(':') - 2)));
}

void check_reach(const Value& table, const AccessSettings& access) {
  const auto wide = std::ranges::find_if(access.hosts, covers_any_owner);
  if (wide == access.hosts.end() || !holds_secret(access)) return;
  const auto header =
      std::ranges::find_if(access.headers, [](const auto& each) { return !is_public_header(each.first); });
  const std::string secret = header != access.headers.end()
                                 ? "the header " + header->first + ", which may hold a secret,"
                                 : "these credentials";
  table.refuse(fmt::format(
      "the host pattern \"{}\" would send {} to sites of any owner; name the hosts, or keep this table to "
      "headers that state a preference, such as Accept-Language",
      *wide, secret));
}

void check_access(const Value& table, const AccessSettings& access) {
  const auto own_header = std::count_if(access.headers.begin(), access.headers.end(), [](const auto& header) {
    return ascii::iequals(header.first, "authorization");
  });
  if (access.hosts.empty()) table.refuse(R"(needs the hosts to send this to, as in hosts = ["a.test"])");
  if (access.user.empty() && !access.password.empty()) table.refuse("has a password but no user");
  if (access.user.find(':') != npos) table.refuse("a user's name can't hold a colon");  // RFC 7617 section 2
  if (own_header + !access.user.empty() + !access.bearer.empty() > 1)
    table.refuse("takes only one of user, bearer and an Authorization header");
}

AccessSettings read_access_table(const Value& table) {
  if (table.kind != Value::Kind::table) table.refuse("is written as [[access]] tables");
  AccessSettings access;
  for (const Value& member : table.items) {
    const std::string key = ascii::lowered(member.key);
    if (key == "access.hosts") {
      for (const Value* host : member.list()) access.hosts.push_back(read_host_pattern(*host));
    } else if (key == "access.headers") {
      access.headers = read_headers(member);
    } else if (key == "access.user") {
      access.user = expand(member);
    } else if (key == "access.password") {
      access.password = expand(member);
    } else if (key == "access.bearer") {
      access.bearer = expand(member);
    } else {
      refuse_unknown_key(member);
    }
  }
  check_access(table, access);
  check_reach(table, access);
  return access;
}

}  // namespace

std::vector<AccessSettings> read_access(const Value& value) {
  std::vector<AccessSettings> tables;
  for (const Value* table : value.list()) tables.push_back(read_access_table(*table));
  return tables;
}

std::string read_proxy(const Value& value) {
  return read_server_url(value, "http, socks5, socks5h", "http://user:password@proxy.test:3128");
}

std::string read_cluster_url(const Value& value) {
  return read_server_url(value, "redis, rediss", "redis://:password@127.0.0.1:6379");
}

}  // namespace weft::config
