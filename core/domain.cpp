#include "core/domain.hpp"

#include <libpsl.h>

#include <string>

#include "core/ascii.hpp"
#include "core/error.hpp"

namespace weft {
namespace {

// The list compiled into libpsl, so that machines with one build of it agree.
const psl_ctx_t* suffix_list() {
  const psl_ctx_t* const list = psl_builtin();
  if (list == nullptr) throw Error("libpsl was built without the Public Suffix List");
  return list;
}

}  // namespace

std::string_view without_trailing_dot(std::string_view host) {
  while (host.size() > 1 && host.ends_with('.')) host.remove_suffix(1);
  return host;
}

bool is_ip_literal(std::string_view host) {
  const std::string_view last = host.substr(host.rfind('.') + 1);
  return host.starts_with('[') || (!last.empty() && std::all_of(last.begin(), last.end(), ascii::is_digit));
}

std::string_view without_www(std::string_view host) {
  return host.starts_with("www.") && !is_public_suffix(host.substr(4)) ? host.substr(4) : host;
}

std::string_view registrable_domain(std::string_view host) {
  host = without_trailing_dot(host);
  if (is_ip_literal(host)) return host;
  const std::string terminated(host);
  const char* const domain = psl_registrable_domain(suffix_list(), terminated.c_str());
  // A URL's host may have empty labels, which no domain has.
  return domain == nullptr || *domain == '.' ? host : host.substr(domain - terminated.c_str());
}

std::string_view walk_domain(std::string_view host, WalkGroup group) {
  return group == WalkGroup::site ? registrable_domain(host) : without_www(without_trailing_dot(host));
}

bool is_public_suffix(std::string_view host) {
  return !is_ip_literal(host) &&
         psl_is_public_suffix(suffix_list(), std::string(without_trailing_dot(host)).c_str()) != 0;
}

std::string_view suffix_list_version() { return psl_builtin_sha1sum(); }

bool is_within(std::string_view host, std::string_view domain) {
  host = without_trailing_dot(host);
  domain = without_trailing_dot(domain);
  return host.ends_with(domain) &&
         (host.size() == domain.size() || host[host.size() - domain.size() - 1] == '.');
}

}  // namespace weft
