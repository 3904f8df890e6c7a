#include "store/log/link_details_codec.hpp"

#include "store/io/tagged_fields.hpp"

namespace weft {
namespace {

void put_notes(Buffer& out, const std::vector<LinkNote>& notes) {
  wire::put_number(out, notes.size());
  for (const LinkNote& note : notes) {
    wire::put_number(out, note.link);
    wire::put_text(out, note.text);
  }
}

void take_notes(wire::Reader& in, size_t links, std::vector<LinkNote>& notes) {
  notes.resize(in.count());
  for (LinkNote& note : notes) note = {in.below<uint32_t>(links), in.text()};
}

}  // namespace

Buffer encode_media(const std::vector<Media>& media) {
  Buffer out;
  for (const Media& file : media) {
    wire::put_text(out, file.url);
    wire::put_number(out, static_cast<uint64_t>(file.tag));
  }
  return out;
}

void decode_media(std::string_view stored, std::vector<Media>& media) {
  media.clear();
  for (wire::Reader in(stored); !in.done();)
    media.push_back({in.text(), in.below<MediaTag>(media_tag_names.size())});
}

Buffer encode_link_details(const LinkDetails& details) {
  Buffer out;
  if (!details.sought) return out;
  wire::put_number(out, details.has_scripts ? 1 : 0);
  wire::put_number(out, details.ids.size());
  for (const std::string_view id : details.ids) wire::put_text(out, id);
  put_notes(out, details.fragments);
  put_notes(out, details.languages);
  wire::put_number(out, details.malformed.size());
  for (const MalformedLink& link : details.malformed) {
    for (const auto text : {link.written, link.problem, link.tag, link.text}) wire::put_text(out, text);
  }
  return out;
}

void decode_link_details(std::string_view stored, size_t links, LinkDetails& details) {
  if (stored.empty()) {
    details = {};
    return;
  }
  wire::Reader in(stored);
  details.sought = true;
  details.has_scripts = in.number() != 0;
  details.ids.resize(in.count());
  for (std::string_view& id : details.ids) id = in.text();
  take_notes(in, links, details.fragments);
  take_notes(in, links, details.languages);
  details.malformed.resize(in.count());
  for (MalformedLink& link : details.malformed) link = {in.text(), in.text(), in.text(), in.text()};
  wire::skip_tagged_fields(in);
}

}  // namespace weft
