#include "frontier/revisit.hpp"

#include "store/io/wire.hpp"

namespace weft {
namespace {

uint64_t digest_of(const Page& page) {
  if (!page.redirect_to.empty()) return hash64(page.redirect_to, page.status);
  if (page.content_hash) return hash64(wire::bytes_of(*page.content_hash));
  return hash64(page.etag, hash64(page.last_modified));  // The body was not downloaded.
}

bool is_same(const Page& now, const Earlier& earlier) {
  if (now.content.noindex != earlier.noindex) return false;
  // Turning WARC on or off changes which bodies are downloaded, and then only validators can be compared.
  if (now.content_hash.has_value() != earlier.hashed && now.redirect_to.empty() &&
      !(now.etag.empty() && now.last_modified.empty()))
    return now.etag == earlier.etag && now.last_modified == earlier.last_modified;
  return digest_of(now) == earlier.digest;
}

Change compare(const Page& now, const Earlier& earlier) {
  // A loop is asked for from each of its URLs, so none of them need close it again.
  const bool same_redirect = !now.redirect_to.empty() && digest_of(now) == earlier.digest;
  if (!earlier.good) return is_good(now.outcome) && !same_redirect ? Change::added : earlier.if_still_failing;
  if (now.status == 304) return now.content.noindex && !earlier.noindex ? Change::changed : Change::unchanged;
  if (now.status == 404 || now.status == 410) return Change::gone;
  if (!is_good(now.outcome)) return Change::unreachable;
  return is_same(now, earlier) ? Change::unchanged : Change::changed;
}

}  // namespace

bool is_good(Outcome outcome) {
  return outcome == Outcome::ok || outcome == Outcome::redirect || outcome == Outcome::too_large ||
         outcome == Outcome::too_complex;
}

Earlier earlier_of(const Page& page, uint64_t pass) {
  Earlier earlier{.digest = digest_of(page),
                  .good = is_good(page.outcome),
                  .hashed = page.content_hash.has_value(),
                  .noindex = page.content.noindex,
                  .requisites_sought = page.requisites_sought,
                  .if_still_failing = page.pass == pass ? page.change : Change::unchanged};
  // A 304 is only of use if what the crawl holds is all that it could have.
  if (earlier.good && page.outcome != Outcome::redirect && page.truncation != Truncation::disconnect) {
    if (page.purpose != Purpose::link_check) {
      earlier.etag = page.etag;
      earlier.last_modified = page.last_modified;
    }
    earlier.archive_digest = page.archive_digest;
    earlier.archived_at = page.archived_at;
  }
  return earlier;
}

Change change_of(const Page& now, const std::optional<Earlier>& earlier) {
  const Change change = earlier ? compare(now, *earlier) : Change::added;
  // New settings can have a page fetched again outside a recrawl, and failing at that must not cost its
  // content.
  return now.pass == 0 && change != Change::unreachable ? Change::none : change;
}

}  // namespace weft
