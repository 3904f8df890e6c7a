#include "frontier/rules/redirect.hpp"

#include "store/seen/fingerprint.hpp"

namespace weft {

uint32_t redirect_hash(std::string_view url) { return static_cast<uint32_t>(fingerprint(UrlView(url)).low); }

bool has_redirected(std::string_view url, const Provenance& provenance) {
  return std::ranges::count(provenance.redirects, redirect_hash(url)) > 0;
}

Provenance after_redirect(const Page& from, const Provenance& provenance) {
  Provenance next{.parent = std::string(from.url), .depth = from.depth, .redirects = provenance.redirects};
  next.redirects.push_back(redirect_hash(from.url));
  next.embedding = Embedding::decode(from.embedding);
  if (next.embedding.nesting > 0) next.embedding.referrer = next.embedding.referrer_or(from.parent);
  return next;
}

bool closes_cycle(std::string_view url, std::string_view target, const Provenance& provenance) {
  return redirect_hash(target) == redirect_hash(url) || has_redirected(target, provenance);
}

bool brings_cookies(const Response& response, std::string_view url, const Provenance& provenance) {
  return response.cookies_changed || (response.cookies_offered && !has_redirected(url, provenance));
}

std::string_view redirect_loop(std::string_view url, std::string_view target, const Provenance& provenance,
                               bool set_cookies) {
  if (provenance.redirects.size() >= most_redirects) return "more than 20 redirects in a row";
  if (closes_cycle(url, target, provenance) && !set_cookies && !provenance.fresh_cookies)
    return "the redirects form a cycle";
  return {};
}

}  // namespace weft
