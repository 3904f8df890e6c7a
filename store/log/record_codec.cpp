#include "store/log/record_codec.hpp"

#include "store/io/tagged_fields.hpp"
#include "store/log/link_details_codec.hpp"

namespace weft {
namespace {

using wire::put_number;
using wire::put_text;

constexpr size_t max_url_bytes_per_page = 256 << 20;
constexpr uint64_t purposes = static_cast<uint64_t>(Purpose::domain_root) + 1;

enum Flag : uint8_t { noindex = 1, nofollow = 2, hashed = 4, requisites_sought = 8 };

// The tags of a page record's tail. A new field takes the next number, and becomes `last_page_tag`.
enum PageTag : uint8_t {
  link_hints_tag = 1,
  dropped_text_hash_tag = 2,
  lastmods_tag = 3,
  history_tag = 4,
  outline_tag = 5,
  items_tag = 6,
  rendered_tag = 7,
  link_details_tag = 8,
  media_tag = 9,
  destinations_tag = 10,
  import_map_tag = 11,
  embedding_tag = 12,
  last_page_tag = embedding_tag
};

template <typename Enum>
void put_enum(Buffer& out, Enum value) {
  put_number(out, static_cast<uint64_t>(value));
}

// An optional number is stored as its value plus one, and an optional text as its length plus one and then
// its bytes. In both, 0 means that the value is missing.
template <typename Number>
void put_optional(Buffer& out, std::optional<Number> number) {
  put_number(out, number ? uint64_t{*number} + 1 : 0);
}

void put_optional(Buffer& out, std::optional<std::string_view> text) {
  put_number(out, text ? text->size() + 1 : 0);
  if (text) out.append(*text);
}

template <typename Number>
std::optional<Number> optional_number(wire::Reader& in) {
  const uint64_t stored = in.number();
  return stored == 0 ? std::nullopt : std::optional(static_cast<Number>(stored - 1));
}

std::optional<std::string_view> optional_text(wire::Reader& in) {
  const auto length = optional_number<size_t>(in);
  return length ? std::optional(in.bytes(*length)) : std::nullopt;
}

template <typename Item, typename Put>
void put_list(Buffer& out, const std::vector<Item>& items, Put put) {
  put_number(out, items.size());
  for (const Item& item : items) put(item);
}

template <typename Item, typename Take>
void take_list(wire::Reader& in, std::vector<Item>& items, Take take) {
  items.resize(in.count());
  for (Item& item : items) item = take();
}

// Links make up most of a record, so each URL is stored as its difference from the URL before it.
void put_links(Buffer& out, const std::vector<Link>& links, std::string_view previous) {
  size_t url_bytes = 0;
  for (const Link& link : links) url_bytes += link.url.size();
  put_number(out, url_bytes);
  put_list(out, links, [&](const Link& link) {
    wire::put_difference(out, link.url, std::exchange(previous, link.url));
    put_text(out, link.text);
    put_number(out, link.rel.size() << 3 | static_cast<size_t>(link.tag));
    out.append(link.rel);
  });
}

void take_links(wire::Reader& in, std::vector<Link>& links, std::string_view previous, Buffer& urls) {
  urls.clear();
  urls.reserve(in.below(max_url_bytes_per_page));  // Links point into it, so it must not grow later.
  take_list(in, links, [&] {
    const std::string_view shared = previous.substr(0, in.below(previous.size() + 1));
    const std::string_view rest = in.text();
    const size_t start = urls.size();
    if (start + shared.size() + rest.size() > urls.capacity()) throw wire::Malformed();
    urls.append(shared);
    urls.append(rest);
    previous = urls.view().substr(start);
    const std::string_view text = in.text();
    const uint64_t rel_and_tag = in.number();
    if ((rel_and_tag & 7) >= link_tag_names.size()) throw wire::Malformed();
    return Link{previous, text, in.bytes(rel_and_tag >> 3), static_cast<LinkTag>(rel_and_tag & 7)};
  });
}

// Few links have a cue or a label, so only those are listed, each with its index.
Buffer encode_link_hints(const std::vector<Link>& links) {
  Buffer out;
  for (size_t index = 0; index < links.size(); ++index) {
    const Link& link = links[index];
    if (link.cue == LinkCue::none && link.label.empty()) continue;
    put_number(out, index);
    put_enum(out, link.cue);
    put_text(out, link.label);
  }
  return out;
}

void take_link_hints(wire::Reader in, std::vector<Link>& links) {
  while (!in.done()) {
    Link& link = links[in.below(links.size())];
    link.cue = in.below<LinkCue>(static_cast<uint64_t>(LinkCue::translation) + 1);
    link.label = in.text();
  }
}

Buffer encode_items(const std::vector<Item>& items) {
  Buffer out;
  for (const Item& item : items) {
    put_text(out, item.rule);
    put_number(out, item.fields.size());
    for (const ItemField& field : item.fields) {
      put_text(out, field.name);
      put_number(out, field.values.size() << 1 | (field.is_list ? 1 : 0));
      for (const std::string_view value : field.values) put_text(out, value);
    }
  }
  return out;
}

void take_items(wire::Reader in, std::vector<Item>& items) {
  items.clear();
  while (!in.done()) {
    Item& item = items.emplace_back(Item{.rule = in.text()});
    take_list(in, item.fields, [&] {
      ItemField field{.name = in.text()};
      const uint64_t count_and_kind = in.number();
      field.is_list = (count_and_kind & 1) != 0;
      for (uint64_t left = count_and_kind >> 1; left > 0; --left) field.values.push_back(in.text());
      return field;
    });
  }
}

Buffer encode_destinations(const std::vector<Requisite>& requisites) {
  Buffer out;
  for (const Requisite& requisite : requisites)
    put_number(out, static_cast<uint64_t>(requisite.destination) << 1 | (requisite.is_guess ? 1 : 0));
  return out;
}

void take_destinations(wire::Reader in, std::vector<Requisite>& requisites) {
  if (in.done()) return;
  for (Requisite& requisite : requisites) {
    const auto bits = in.below<uint8_t>(destinations << 1);
    requisite = {requisite.url, static_cast<Destination>(bits >> 1), (bits & 1) != 0};
  }
}

void put_content(Buffer& out, const Content& content, std::string_view url) {
  for (const auto text :
       {content.title, content.description, content.keywords, content.lang, content.canonical}) {
    put_text(out, text);
  }
  put_links(out, content.links, url);
  put_list(out, content.meta, [&](const Meta& meta) {
    put_text(out, meta.name);
    put_optional(out, meta.content);
  });
  put_list(out, content.images, [&](const Image& image) {
    put_text(out, image.url);
    put_optional(out, image.alt);
    put_text(out, image.title);
    put_optional(out, image.width);
    put_optional(out, image.height);
    put_number(out, image.from_meta ? 1 : 0);
  });
  put_list(out, content.headings, [&](const Heading& heading) {
    put_number(out, heading.level);
    put_text(out, heading.text);
  });
  put_list(out, content.json_ld, [&](std::string_view block) { put_text(out, block); });
  put_list(out, content.requisites, [&](const Requisite& requisite) { put_text(out, requisite.url); });
  put_text(out, content.text);
}

void take_content(wire::Reader& in, Content& content, std::string_view url, Buffer& urls) {
  for (auto* text :
       {&content.title, &content.description, &content.keywords, &content.lang, &content.canonical}) {
    *text = in.text();
  }
  take_links(in, content.links, url, urls);
  take_list(in, content.meta, [&] { return Meta{in.text(), optional_text(in)}; });
  take_list(in, content.images, [&] {
    return Image{in.text(),
                 optional_text(in),
                 in.text(),
                 optional_number<uint32_t>(in),
                 optional_number<uint32_t>(in),
                 in.number() != 0};
  });
  take_list(in, content.headings, [&] { return Heading{in.below<uint8_t>(7), in.text()}; });
  take_list(in, content.json_ld, [&] { return in.text(); });
  take_list(in, content.requisites, [&] { return Requisite{in.text()}; });
  content.text = in.text();
}

Hash128 take_hash(wire::Reader& in) { return {.high = in.fixed<uint64_t>(), .low = in.fixed<uint64_t>()}; }

void take_page(wire::Reader& in, Page& page, Buffer& urls) {
  for (auto* text : {&page.url, &page.parent, &page.error, &page.content_type, &page.redirect_to, &page.etag,
                     &page.last_modified, &page.archive_digest}) {
    *text = in.text();
  }
  page.purpose = in.below<Purpose>(purposes);
  page.outcome = in.below<Outcome>(outcome_names.size());
  page.truncation = in.below<Truncation>(truncation_names.size());
  page.change = in.below<Change>(change_names.size());
  page.status = static_cast<uint16_t>(in.number());
  page.depth = static_cast<uint16_t>(in.number());
  page.pass = static_cast<uint32_t>(in.number());
  page.elapsed_ms = static_cast<uint32_t>(in.number());
  page.fetched_at = in.time();
  page.archived_at = in.time();
  page.bytes = optional_number<uint64_t>(in);
  const uint64_t flags = in.number();
  page.content_hash = (flags & hashed) != 0 ? std::optional(take_hash(in)) : std::nullopt;
  page.content.noindex = (flags & noindex) != 0;
  page.content.nofollow = (flags & nofollow) != 0;
  page.requisites_sought = (flags & requisites_sought) != 0;
  page.setback = page.change == Change::unreachable ? Setback{in.below<Outcome>(outcome_names.size()),
                                                              static_cast<uint16_t>(in.number()), in.text()}
                                                    : Setback();
  take_content(in, page.content, page.url, urls);
  const wire::TaggedFields tail(in);
  take_link_hints(wire::Reader(tail.text(link_hints_tag)), page.content.links);
  page.dropped_text_hash = tail.number(dropped_text_hash_tag);
  page.lastmods = tail.text(lastmods_tag);
  page.history = tail.text(history_tag);
  page.content.outline = tail.text(outline_tag);
  take_items(wire::Reader(tail.text(items_tag)), page.content.items);
  page.rendered = tail.number(rendered_tag) != 0;
  decode_link_details(tail.text(link_details_tag), page.content.links.size(), page.content.link_details);
  decode_media(tail.text(media_tag), page.content.media);
  take_destinations(wire::Reader(tail.text(destinations_tag)), page.content.requisites);
  page.content.import_map = tail.text(import_map_tag);
  page.embedding = tail.text(embedding_tag);
  page.unknown_fields = tail.after(last_page_tag);
}

}  // namespace

void encode_record(const Page& page, RecordKind kind, Buffer& out) {
  put_enum(out, kind);
  if (kind == short_record_kind) return out.append(page.unknown_fields);
  for (const auto text : {page.url, page.parent, page.error, page.content_type, page.redirect_to, page.etag,
                          page.last_modified, page.archive_digest}) {
    put_text(out, text);
  }
  put_enum(out, page.purpose);
  put_enum(out, page.outcome);
  put_enum(out, page.truncation);
  put_enum(out, page.change);
  put_number(out, page.status);
  put_number(out, page.depth);
  put_number(out, page.pass);
  put_number(out, page.elapsed_ms);
  wire::put_time(out, page.fetched_at);
  wire::put_time(out, page.archived_at);
  put_optional(out, page.bytes);
  put_number(out, (page.content.noindex ? noindex : 0) | (page.content.nofollow ? nofollow : 0) |
                      (page.content_hash ? hashed : 0) | (page.requisites_sought ? requisites_sought : 0));
  if (page.content_hash) wire::put_fixed64(out, page.content_hash->high, page.content_hash->low);
  if (page.change == Change::unreachable) {
    put_enum(out, page.setback.outcome);
    put_number(out, page.setback.status);
    put_text(out, page.setback.error);
  }
  put_content(out, page.content, page.url);
  wire::TaggedWriter tail(out);
  tail.text(link_hints_tag, encode_link_hints(page.content.links).view());
  tail.number(dropped_text_hash_tag, page.dropped_text_hash);
  tail.text(lastmods_tag, page.lastmods);
  tail.text(history_tag, page.history);
  tail.text(outline_tag, page.content.outline);
  tail.text(items_tag, encode_items(page.content.items).view());
  tail.number(rendered_tag, page.rendered ? 1 : 0);
  tail.text(link_details_tag, encode_link_details(page.content.link_details).view());
  tail.text(media_tag, encode_media(page.content.media).view());
  tail.text(destinations_tag, encode_destinations(page.content.requisites).view());
  tail.text(import_map_tag, page.content.import_map);
  tail.text(embedding_tag, page.embedding);
  out.append(page.unknown_fields);  // Last, since their tags are above all that this release writes.
}

void encode_record(const Skipped& skipped, Buffer& out) {
  put_enum(out, RecordKind::skipped);
  put_text(out, skipped.url);
  put_text(out, skipped.parent);
  put_enum(out, skipped.reason);
  put_text(out, skipped.detail);
  put_number(out, skipped.depth);
  put_enum(out, skipped.purpose);
}

void decode_record(std::string_view bytes, Record& record, Buffer& urls) {
  wire::Reader in(bytes);
  const auto kind = in.below<RecordKind>(static_cast<uint64_t>(short_record_kind) + 1);
  record.stored = bytes;
  record.is_short = false;
  if (kind == short_record_kind) {
    record = {.id = record.id, .stored = bytes, .is_short = true};
    return;
  }
  record.kind = kind;
  if (record.kind == RecordKind::skipped) {
    record.skipped = {in.text(),
                      in.text(),
                      in.below<SkipReason>(skip_reason_names.size()),
                      in.text(),
                      static_cast<uint16_t>(in.number()),
                      in.below<Purpose>(purposes)};
    wire::skip_tagged_fields(in);
  } else {
    take_page(in, record.page, urls);
  }
}

}  // namespace weft
