#include "frontier/rules/revisit.hpp"

#include "core/link_kinds.hpp"
#include "core/wire.hpp"

namespace weft {
namespace {

uint64_t digest_of(const Page& page) {
  if (!page.redirect_to.empty()) return hash64(page.redirect_to, page.status);
  if (page.content_hash) return hash64(wire::bytes_of(*page.content_hash));
  return hash64(page.etag, hash64(page.last_modified));  // The body was not downloaded.
}

// Bytes that a reader can't see, such as an avatar's host name, change on many pages with every request.
uint64_t digest_of_content(const Page& page) {
  const Content& content = page.content;
  const bool has_words = !content.title.empty() || !content.text.empty() || page.dropped_text_hash != 0;
  if (page.purpose == Purpose::sitemap || !has_words || !is_html_page(page)) return 0;
  uint64_t digest = hash64(content.title, page.hash_of_text());
  for (const Meta& meta : content.meta) digest = hash64(meta.content.value_or(""), hash64(meta.name, digest));
  for (const Link& link : content.links) {
    if (leads_to_page(link)) digest = hash64(link.url, digest);
  }
  return hash64(content.canonical, digest) | 1;
}

bool is_same(const Page& now, Extraction extraction, const PreviousFetch& previous) {
  if (now.content.noindex != previous.noindex) return false;
  // Turning WARC on or off changes which bodies are downloaded, and then only validators can be compared.
  if (now.content_hash.has_value() != previous.hashed && now.redirect_to.empty() &&
      !(now.etag.empty() && now.last_modified.empty()))
    return now.etag == previous.etag && now.last_modified == previous.last_modified;
  if (digest_of(now) == previous.digest) return true;
  // A price may be in an attribute. But items that differ because their rules do are no change of the page.
  if (extraction.rules == previous.extraction.rules && extraction.items != previous.extraction.items)
    return false;
  return previous.content_digest != 0 && digest_of_content(now) == previous.content_digest;
}

Change compare(const Page& now, Extraction extraction, const PreviousFetch& previous) {
  // A recrawl fetches each URL of a redirect loop by itself, so the URL that closed the loop now gives an
  // ordinary redirect. If it leads where it did before, the page is not new.
  const bool same_redirect = !now.redirect_to.empty() && digest_of(now) == previous.digest;
  if (!previous.good)
    return is_good(now.outcome) && !same_redirect ? Change::added : previous.if_still_failing;
  if (now.status == 304)
    return now.content.noindex && !previous.noindex ? Change::changed : Change::unchanged;
  if (now.status == 404 || now.status == 410) return Change::gone;
  if (!is_good(now.outcome)) return Change::unreachable;
  return is_same(now, extraction, previous) ? Change::unchanged : Change::changed;
}

}  // namespace

bool is_good(Outcome outcome) {
  return outcome == Outcome::ok || outcome == Outcome::redirect || outcome == Outcome::too_large ||
         outcome == Outcome::too_complex;
}

Change change_if_still_failing(const Page& page, uint64_t pass) {
  return page.pass == pass ? page.change : Change::unchanged;
}

PreviousFetch previous_fetch_of(const Page& page, uint64_t pass) {
  PreviousFetch previous{.digest = digest_of(page),
                         .good = is_good(page.outcome),
                         .hashed = page.content_hash.has_value(),
                         .noindex = page.content.noindex,
                         .requisites_sought = page.requisites_sought,
                         .text_dropped = page.dropped_text_hash != 0,
                         .if_still_failing = change_if_still_failing(page, pass),
                         .content_digest = digest_of_content(page),
                         .rendered = page.rendered || is_render_failure(page.outcome),
                         .body_kind = body_kind(page.content_type, page.url),
                         .lacks_link_details = !page.content.link_details.sought && page.content_hash &&
                                               page.purpose != Purpose::link_check && is_html_page(page)};
  // Validators are kept only if the record is as complete as a new fetch would be, since a 304 leaves it so.
  if (previous.good && page.outcome != Outcome::redirect && page.truncation != Truncation::disconnect) {
    previous.etag = page.etag;
    previous.last_modified = page.last_modified;
    previous.archive_digest = page.archive_digest;
    previous.archived_at = page.archived_at;
  }
  return previous;
}

Provenance provenance_of_refetch(const Page& page, uint64_t pass) {
  return {.parent = std::string(page.parent),
          .depth = page.depth,
          .previous = previous_fetch_of(page, pass),
          .embedding = Embedding::decode(page.embedding)};
}

Change change_of(const Page& now, Extraction extraction, const std::optional<PreviousFetch>& previous) {
  const Change change = previous ? compare(now, extraction, *previous) : Change::added;
  // New settings can have a page fetched again outside a recrawl, and failing at that must not cost its
  // content.
  return now.pass == 0 && change != Change::unreachable ? Change::none : change;
}

}  // namespace weft
