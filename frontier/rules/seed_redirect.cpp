#include "frontier/rules/seed_redirect.hpp"

#include "core/domain.hpp"
#include "frontier/rules/url_parts.hpp"

namespace weft {
namespace {

// As in "en" and "pt-BR".
bool is_language_code(std::string_view segment) {
  const std::string_view language = segment.substr(0, segment.find_first_of("-_"));
  return language.size() == 2 && segment.size() <= 5 && std::ranges::all_of(language, ascii::is_alpha);
}

// The path of the part of its site that `url` is the front page of, with no last slash. It is empty for the
// whole site.
std::string_view part_of(UrlView url) {
  std::string_view path = url.path();
  if (path.ends_with('/')) path.remove_suffix(1);
  if (path.empty()) return path;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const bool is_front_page =
      ascii::has_token("default home index main main_page start welcome", name.substr(0, name.find('.')));
  const bool is_file = ascii::has_token("asp aspx htm html jsp php", extension_of(path));
  // A script with a query, such as /profile.php?id=7, serves one owner among many.
  if (is_front_page || (is_file && url.query().empty())) path.remove_suffix(name.size() + 1);
  return !path.empty() && is_language_code(path.substr(1)) ? std::string_view() : path;
}

}  // namespace

std::optional<Root> root_after_redirect(UrlView from, UrlView to, const Scope& scope) {
  const bool same_domain = registrable_domain(from.host()) == registrable_domain(to.host());
  const RootKind whole = same_domain ? RootKind::redirect : RootKind::other_site;
  if (scope.mode() == ScopeMode::prefix) return Root{std::string(to.str()), whole};

  const std::string origin(to.origin());
  if (scope.covers_host(to.host())) return Root{origin + '/', RootKind::redirect};
  const std::string_view part = part_of(to);
  const bool within_platform = same_domain && !scope.covers_host(from.host());
  if (within_platform && part.empty()) return std::nullopt;
  const bool has_moved = same_domain || part.empty() || from.path() == to.path();
  if (has_moved && !within_platform) return Root{origin + '/', whole};
  return Root{origin + std::string(part) + '/', RootKind::part_of_site};
}

RootKind kind_of_shared_root(UrlView url, const Scope& scope) {
  return scope.mode() == ScopeMode::prefix || url.path() == "/" ? RootKind::redirect : RootKind::part_of_site;
}

}  // namespace weft
