#include "reports/links/not_found_pages.hpp"

#include "core/percent.hpp"
#include "core/special_urls.hpp"
#include "reports/links/not_found_words.hpp"

namespace weft::reports {
namespace {

// A page with fewer words than this says nothing, and so does not say that it is missing.
constexpr size_t fewest_telling_words = 2;

uint64_t hash_of_origin(std::string_view url) { return hash64(UrlView(url).origin()); }

struct Signature {
  uint64_t hash = 0;
  size_t words = 0;
};

// A hash of the page's origin and words. It leaves out the words that may repeat the URL, or tell the time:
// those with a digit or a slash, and those that hold `echo`.
Signature signature_of(const Page& page, std::string_view echo = {}) {
  Signature signature{hash_of_origin(page.url) + page.dropped_text_hash};
  for (std::string_view rest : {page.content.title, page.content.text}) {
    while (!rest.empty()) {
      const std::string_view word = ascii::take_field(rest, ' ');
      if (word.find_first_of("/0123456789") != npos || (!echo.empty() && word.find(echo) != npos)) continue;
      signature = {hash64(word, signature.hash), signature.words + 1};
    }
  }
  return signature;
}

std::string last_segment_of(std::string_view url) {
  std::string_view path = UrlView(url).path();
  if (path.ends_with('/')) path.remove_suffix(1);
  return percent_decoded(path.substr(path.rfind('/') + 1));
}

}  // namespace

void NotFoundPages::learn(const Page& page) {
  if (!is_decoy(page.url)) {
    if (page.content.link_details.sought && (page.depth == 0 || is_home_url(page.url)))
      homes_.insert(signature_of(page).hash);
  } else if (page.outcome == Outcome::redirect) {
    decoy_redirects_.insert(hash64(UrlView(page.redirect_to).path(), hash_of_origin(page.url)));
  } else if (page.outcome == Outcome::ok && page.content.link_details.sought) {
    const Signature signature = signature_of(page);
    decoy_origins_.insert(hash_of_origin(page.url));
    decoys_.insert(signature.hash);
    if (signature.words < fewest_telling_words && page.dropped_text_hash == 0)
      blank_decoys_.insert(signature.hash);
  }
}

PageNature NotFoundPages::nature_of(const Page& page) const {
  if (page.outcome != Outcome::ok || !page.bytes) return PageNature::ordinary;
  if (says_not_found(page)) return PageNature::not_found;
  if (decoys_.empty() || !page.content.link_details.sought ||
      !decoy_origins_.contains(hash_of_origin(page.url)) || page.depth == 0 || is_home_url(page.url))
    return PageNature::ordinary;
  uint64_t hash = signature_of(page).hash;
  if (!decoys_.contains(hash)) hash = signature_of(page, last_segment_of(page.url)).hash;
  if (!decoys_.contains(hash)) return PageNature::ordinary;
  return homes_.contains(hash) || blank_decoys_.contains(hash) ? PageNature::catch_all
                                                               : PageNature::not_found;
}

bool NotFoundPages::sends_missing_pages(std::string_view from, std::string_view to) const {
  // A redirect that keeps the path only changes the scheme or the host.
  return !decoy_redirects_.empty() && !is_home_url(from) && UrlView(from).path() != UrlView(to).path() &&
         decoy_redirects_.contains(hash64(UrlView(to).path(), hash_of_origin(from)));
}

bool is_home_url(std::string_view url) {
  const std::string_view target = UrlView(url).target();
  return target == "/" || (target.starts_with("/index.") && target.find_first_of("/?", 1) == npos);
}

bool names_not_found_page(std::string_view url) {
  const std::string name = ascii::lowered(last_segment_of(url));
  return ascii::has_token(
      "404 error404 error-404 404-error notfound not-found not_found page-not-found pagenotfound",
      name.substr(0, name.find('.')));
}

}  // namespace weft::reports
