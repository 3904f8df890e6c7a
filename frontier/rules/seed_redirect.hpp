#pragma once

#include "frontier/rules/scope.hpp"

namespace weft {

struct Root {
  std::string url;
  RootKind kind = RootKind::redirect;
};

// What joins the scope when a seed redirects, at once or by steps, from `from` to `to`. A site that has moved
// is taken whole. A page on another registrable domain is more likely its owner's corner of a large platform,
// so only that part is taken. It returns nothing if no part can be told from the whole platform.
std::optional<Root> root_after_redirect(UrlView from, UrlView to, const Scope& scope);

// Shards tell each other of a root by its URL alone, from which this gives the kind.
RootKind kind_of_shared_root(UrlView url, const Scope& scope);

}  // namespace weft
