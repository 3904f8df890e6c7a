#include "frontier/queue/queue_chunk.hpp"

#include "store/io/tagged_fields.hpp"

namespace weft {
namespace {

using wire::put_number;

// With `has_tagged_fields`, a text that holds tagged fields comes just before the entries. New fields go
// there.
enum Flag : uint8_t {
  scheme_guessed = 1,
  refetch = 2,
  fresh_cookies = 4,
  has_previous = 8,
  has_tagged_fields = 16,
  names_record = 32  // The chunk is a refetch of a stored page: see QueueEntry::record.
};

enum ChunkTag : uint8_t {
  tier_tag = 1,
  content_digest_tag,
  parent_is_barren_tag,
  listed_in_sitemap_tag,
  url_guessed_tag,
  body_kind_tag,
  extraction_tag,
  text_dropped_tag,
  was_rendered_tag,
  embedding_tag
};

Buffer encode_tagged_fields(const Provenance& provenance, Tier tier) {
  Buffer out;
  wire::TaggedWriter fields(out);
  fields.number(tier_tag, static_cast<uint64_t>(tier));
  fields.number(content_digest_tag, provenance.previous ? provenance.previous->content_digest : 0);
  fields.number(parent_is_barren_tag, provenance.parent_is_barren ? 1 : 0);
  fields.number(listed_in_sitemap_tag, provenance.listed_in_sitemap ? 1 : 0);
  fields.number(url_guessed_tag, provenance.url_guessed ? 1 : 0);
  if (const auto& previous = provenance.previous) {
    fields.number(body_kind_tag, static_cast<uint64_t>(previous->body_kind));
    fields.number(extraction_tag, previous->extraction.pack());
    fields.number(text_dropped_tag, previous->text_dropped ? 1 : 0);
    fields.number(was_rendered_tag, previous->rendered ? 1 : 0);
  }
  fields.text(embedding_tag, provenance.embedding.encode());
  return out;
}

void take_tagged_fields(wire::Reader in, QueueChunk& chunk) {
  const wire::TaggedFields fields(in);
  if (fields.number(tier_tag) >= tiers) throw wire::Malformed();
  chunk.tier = static_cast<Tier>(fields.number(tier_tag));
  Provenance& provenance = chunk.provenance;
  if (auto& previous = provenance.previous) {
    if (fields.number(body_kind_tag) > static_cast<uint64_t>(BodyKind::pdf)) throw wire::Malformed();
    previous->content_digest = fields.number(content_digest_tag);
    previous->body_kind = static_cast<BodyKind>(fields.number(body_kind_tag));
    previous->extraction = Extraction::unpack(fields.number(extraction_tag));
    previous->text_dropped = fields.number(text_dropped_tag) != 0;
    previous->rendered = fields.number(was_rendered_tag) != 0;
  }
  provenance.parent_is_barren = fields.number(parent_is_barren_tag) != 0;
  provenance.listed_in_sitemap = fields.number(listed_in_sitemap_tag) != 0;
  provenance.url_guessed = fields.number(url_guessed_tag) != 0;
  provenance.embedding = Embedding::decode(fields.text(embedding_tag));
}

void put_previous_fetch(Buffer& out, const PreviousFetch& previous) {
  wire::put_text(out, previous.etag);
  wire::put_text(out, previous.last_modified);
  wire::put_text(out, previous.archive_digest);
  wire::put_time(out, previous.archived_at);
  put_number(out, previous.digest);
  for (const bool fact : {previous.good, previous.hashed, previous.noindex, previous.requisites_sought})
    put_number(out, fact ? 1 : 0);
  put_number(out, static_cast<uint64_t>(previous.if_still_failing));
}

PreviousFetch take_previous_fetch(wire::Reader& in) {
  return {.etag = std::string(in.text()),
          .last_modified = std::string(in.text()),
          .archive_digest = std::string(in.text()),
          .archived_at = in.time(),
          .digest = in.number(),
          .good = in.number() != 0,
          .hashed = in.number() != 0,
          .noindex = in.number() != 0,
          .requisites_sought = in.number() != 0,
          .if_still_failing = in.below<Change>(change_names.size())};
}

// The head holds what the chunk's entries share.
void put_head(Buffer& out, const Provenance& provenance, Visit visit, Tier tier) {
  const Buffer tagged = encode_tagged_fields(provenance, tier);
  wire::put_text(out, provenance.parent);
  put_number(out, provenance.depth);
  put_number(out, (provenance.scheme_guessed ? scheme_guessed : 0) | (visit == Visit::refetch ? refetch : 0) |
                      (provenance.fresh_cookies ? fresh_cookies : 0) |
                      (provenance.previous ? has_previous : 0) | (tagged.empty() ? 0 : has_tagged_fields));
  put_number(out, provenance.repeated.body);
  put_number(out, provenance.repeated.menu);
  put_number(out, 0);  // This field is unused.
  put_number(out, provenance.repeated.weight);
  put_number(out, provenance.redirects.size());
  for (const uint32_t hash : provenance.redirects) put_number(out, hash);
  if (provenance.previous) put_previous_fetch(out, *provenance.previous);
  if (!tagged.empty()) wire::put_text(out, tagged.view());
}

void take_head(wire::Reader& in, QueueChunk& chunk) {
  Provenance& provenance = chunk.provenance;
  provenance = {std::string(in.text()), static_cast<uint16_t>(in.number())};
  const uint64_t flags = in.number();
  chunk.visit = (flags & refetch) != 0 ? Visit::refetch : Visit::first;
  provenance.scheme_guessed = (flags & scheme_guessed) != 0;
  provenance.fresh_cookies = (flags & fresh_cookies) != 0;
  provenance.repeated = {static_cast<uint32_t>(in.number()), static_cast<uint32_t>(in.number())};
  in.number();  // This field is unused.
  provenance.repeated.weight = static_cast<uint8_t>(in.number());
  provenance.redirects.resize(in.count());
  for (uint32_t& hash : provenance.redirects) hash = static_cast<uint32_t>(in.number());
  if ((flags & has_previous) != 0) provenance.previous = take_previous_fetch(in);
  if ((flags & has_tagged_fields) != 0) take_tagged_fields(wire::Reader(in.text()), chunk);
}

// It begins like any head, with an empty parent, a depth of 0 and the flags.
void put_stored_refetch(Buffer& out, const QueueEntry& entry) {
  for (const uint64_t number : {uint64_t{0}, uint64_t{0}, uint64_t{names_record}, entry.record})
    put_number(out, number);
  put_number(out, entry.generation);
}

// Returns false if the chunk is of the ordinary kind.
bool take_stored_refetch(wire::Reader in, QueueChunk& chunk) {
  in.text();
  in.number();
  if ((in.number() & names_record) == 0) return false;
  chunk.visit = Visit::refetch;
  QueueEntry& entry = chunk.entries.emplace_back();
  entry.record = in.number();
  entry.generation = static_cast<uint8_t>(in.number());
  wire::skip_tagged_fields(in);
  return true;
}

}  // namespace

void QueueChunk::encode(std::optional<LogPosition> previous, const Provenance& provenance, Visit visit,
                        Tier tier, std::span<const QueueEntry> entries, Buffer& out) {
  put_number(out, previous ? *previous + 1 : 0);
  if (entries.size() == 1 && entries.front().record != 0) return put_stored_refetch(out, entries.front());
  put_head(out, provenance, visit, tier);
  std::string_view last = provenance.parent;
  for (const QueueEntry& entry : entries) {
    wire::put_difference(out, entry.url, std::exchange(last, entry.url));
    put_number(out, entry.generation << 3 | static_cast<unsigned>(entry.purpose));
  }
}

QueueChunk QueueChunk::decode(std::string_view bytes) {
  wire::Reader in(bytes);
  QueueChunk chunk;
  if (const uint64_t previous = in.number(); previous != 0) chunk.previous = previous - 1;
  if (take_stored_refetch(in, chunk)) return chunk;
  take_head(in, chunk);
  while (!in.done()) {
    std::string url =
        in.difference(chunk.entries.empty() ? chunk.provenance.parent : chunk.entries.back().url);
    const uint64_t bits = in.number();
    chunk.entries.push_back(
        {std::move(url), static_cast<Purpose>(bits & 7), static_cast<uint8_t>(bits >> 3)});
  }
  return chunk;
}

}  // namespace weft
