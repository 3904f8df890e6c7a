// The part of Admission for a URL that was met as a link before any page was seen to embed it. A part of a
// page is asked for in another way than a link, and is followed wherever it redirects.

#include "core/wire.hpp"
#include "frontier/queue/admission.hpp"
#include "frontier/queue/marks.hpp"
#include "store/writer_damage.hpp"

namespace weft {
namespace {

// These rows share Table::nearer with those whose key is the fingerprint alone.
std::string late_embedding_key(const Fingerprint& key) { return wire::key(key.high, key.low) + 'e'; }

// Whether asking as a browser does may get what asking as for a link did not. Image hosts refuse, or show a
// viewer.
bool lacks_embedded_body(const Page& page, Destination destination) {
  return page.purpose == Purpose::link_check || page.status == 403 || page.status == 406 ||
         (destination == Destination::image && page.depth > 0 && is_html_page(page));
}

}  // namespace

// It is true once for each URL, so that a site's logo does not cost a read of its record for every page.
bool Admission::is_newly_embedded(const Candidate& candidate, const LinkBatch& batch) {
  if (batch.provenance.embedding.nesting == 0 || !rules_.wants_whole_pages() || candidate.veto) return false;
  const Fingerprint mark = mark_key(candidate.host, Mark::embedded, candidate.url);
  if (store_.find(mark)) return false;
  store_.put(mark, 1);
  return true;
}

void Admission::embed_late(const Fingerprint& key, const Provenance& provenance) {
  Embedding embedding = provenance.embedding;
  embedding.referrer = embedding.referrer_or(provenance.parent);
  if (state_of(key).stage == Stage::queued) {
    store_.txn().put(Table::nearer, late_embedding_key(key), embedding.encode());
  } else if (!last_restored_) {  // The crawl that is being rebuilt has done this.
    embed_record(key, embedding);
  }
}

std::optional<Embedding> Admission::late_embedding(const Fingerprint& key) {
  if (!rules_.wants_whole_pages()) return std::nullopt;
  const auto stored = store_.txn().get(Table::nearer, late_embedding_key(key));
  return stored ? std::optional(Embedding::decode(*stored)) : std::nullopt;
}

// The job may have been under way already when the embedding was noted.
void Admission::settle_late_embedding(const Fingerprint& key) {
  const auto embedding = late_embedding(key);
  if (!embedding) return;
  store_.txn().erase(Table::nearer, late_embedding_key(key));
  embed_record(key, *embedding);
}

// Writes the record again with the embedding, if that changes what follows from it. That then waits in
// `pending_`.
void Admission::embed_record(const Fingerprint& key, const Embedding& embedding) {
  UrlState state = state_of(key);
  const Record* const record = state.record == 0 ? nullptr : read_unless_lost(store_, state.record, decoder_);
  if (record == nullptr || record->kind != RecordKind::page) return;
  Page page = record->page;
  if (page.purpose == Purpose::requisite || !page.embedding.empty()) return;
  const bool is_redirect = page.outcome == Outcome::redirect;
  if (!is_redirect && !lacks_embedded_body(page, embedding.destination)) return;

  const std::string encoded = embedding.encode();
  page.embedding = encoded;
  page.etag = page.last_modified = {};  // A 304 would bring no body.
  if (page.purpose == Purpose::link_check) page.purpose = Purpose::requisite;
  rewrite(page, state, !is_redirect);
  store_.put(key, state.pack());
}

}  // namespace weft
