#include "parser/html/content_builder.hpp"

#include "parser/charset/sniff.hpp"
#include "parser/html/microsyntax.hpp"
#include "parser/media_type.hpp"
#include "parser/robots_directives.hpp"

namespace weft::html {
namespace {

using enum Attribute;

bool is_blank(std::string_view value) { return ascii::trim(value).empty(); }

enum class ScriptKind : uint8_t { other, code, import_map, json_ld };

ScriptKind script_kind(const Attributes& attributes) {
  std::string_view rest = attributes[type];
  const std::string_view name = ascii::trim(ascii::take_field(rest, ';'));
  if (ascii::iequals(name, "application/ld+json")) return ScriptKind::json_ld;
  if (ascii::iequals(name, "importmap")) return ScriptKind::import_map;
  return name.empty() || ascii::iequals(name, "module") || is_javascript(name) ? ScriptKind::code
                                                                               : ScriptKind::other;
}

bool names_open_graph_image(std::string_view key) {
  return ascii::iequals(key, "og:image") || ascii::iequals(key, "og:image:url") ||
         ascii::iequals(key, "og:image:secure_url");
}

Meta meta_record(const Attributes& attributes) {
  Meta meta;
  if (attributes.has(content)) meta.content = attributes[content];
  for (const Attribute key : {Attribute::name, property, http_equiv, itemprop}) {
    if (!is_blank(attributes[key])) return {attributes[key], meta.content};
  }
  return attributes.has(Attribute::charset) ? Meta{"charset", attributes[Attribute::charset]} : meta;
}

LinkCue cue_of(const Attributes& attributes) {
  if (attributes.has(method) && !ascii::iequals(ascii::trim(attributes[method]), "get"))
    return LinkCue::other_method;
  const bool asks = attributes.has(confirmation) ||
                    (attributes.has(onclick) && ascii::lowered(attributes[onclick]).find("confirm") != npos);
  return asks ? LinkCue::confirmation : LinkCue::none;
}

// An icon is an image, or a character such as an emoji or one from an icon font.
bool shows_only_icon(std::string_view text) {
  constexpr size_t longest_icon_bytes = 7;
  return text.size() <= longest_icon_bytes && std::ranges::none_of(text, ascii::is_alnum);
}

template <typename Record>
std::vector<Record> emptied(std::vector<Record>& records) {
  records.clear();
  return std::move(records);
}

}  // namespace

void ContentBuilder::begin(Content& result) {
  result = {.links = emptied(result.links),
            .meta = emptied(result.meta),
            .images = emptied(result.images),
            .headings = emptied(result.headings),
            .json_ld = emptied(result.json_ld),
            .requisites = emptied(result.requisites),
            .link_details = {.sought = options_.link_details}};
  content_ = &result;
  page_ = {};
  text_.clear();
  strings_.clear();
  anchors_.clear();
  headings_.clear();
  scripts_.clear();
  import_maps_.clear();
  inline_frames_.clear();
  outline_.begin(options_.text);
}

void ContentBuilder::finish(const Url& url, const QueryEncoder& encoder, bool whole) {
  end_anchor();
  end_heading();
  const std::string_view text = text_.collapse(outline_.positions());
  if (options_.text) content_->text = text;
  for (const Span& span : anchors_) {
    Link& link = content_->links[span.record];
    link.text = text_.between(span.begin, span.end);
    if (!link.label.empty()) link.label = shows_only_icon(link.text) ? collapsed(link.label) : "";
  }
  for (const Span& span : headings_)
    content_->headings[span.record].text = text_.between(span.begin, span.end);
  resolve_urls(url, encoder);
  drop_unresolved();
  if (options_.text) content_->outline = outline_.finish(whole, text.size(), link_numbers_, image_numbers_);
}

void ContentBuilder::start_element(Element element, const Attributes& attributes) {
  page_.new_record = 0;
  if (reads_every_element_) {
    add_style_requisites(attributes[style]);
    add_requisite(attributes[background], Destination::image);
    add_ids(element, attributes);
  }
  switch (element.tag) {
    case Tag::a:
      start_anchor(attributes, href);
      if (page_.in_anchor) page_.new_record = static_cast<uint32_t>(content_->links.size());
      break;
    case Tag::area:
      if (attributes.has(href) && add_link(LinkTag::area, attributes[href], attributes[rel])) {
        content_->links.back().text = collapsed(attributes[alt]);
        content_->links.back().cue = cue_of(attributes);
      }
      break;
    case Tag::frame:
    case Tag::iframe:
      if (!is_blank(attributes[src]))
        add_link(element.tag == Tag::frame ? LinkTag::frame : LinkTag::iframe, attributes[src]);
      add_frame_requisites(attributes);
      break;
    case Tag::link: add_link_element(attributes); break;
    case Tag::meta: add_meta(attributes); break;
    case Tag::base:
      if (!page_.base && attributes.has(href)) page_.base = attributes[href];
      break;
    case Tag::html:
      if (attributes.has(lang) && !std::exchange(page_.has_lang, true))
        content_->lang = collapsed(attributes[lang]);
      break;
    case Tag::image:
    case Tag::img:
      add_img(attributes);
      if (page_.in_anchor) {
        Link& link = content_->links[anchors_.back().record];
        if (link.label.empty()) link.label = attributes[alt];
      }
      break;
    case Tag::picture: page_.picture_sources = 0; break;
    case Tag::source:
      add_picture_source(attributes);
      add_media(MediaTag::source, attributes);
      break;
    case Tag::audio: add_media(MediaTag::audio, attributes); break;
    case Tag::track: add_media(MediaTag::track, attributes); break;
    case Tag::script: add_requisite(attributes[src], Destination::script); break;
    case Tag::input:
      if (ascii::iequals(attributes[type], "image")) add_requisite(attributes[src], Destination::image);
      break;
    case Tag::embed: add_requisite(attributes[src], Destination::frame); break;
    case Tag::object: add_requisite(attributes[data], Destination::frame); break;
    case Tag::video:
      add_requisite(attributes[poster], Destination::image);
      add_media(MediaTag::video, attributes);
      break;
    default:
      if (element.is_heading()) start_heading(element);
  }
}

void ContentBuilder::start_foreign_element(Element element, const Attributes& attributes) {
  add_style_requisites(attributes[style]);
  add_ids(element, attributes);
  const Attribute reference = attributes.has(href) ? href : xlink_href;
  if (element.tag == Tag::a) start_anchor(attributes, reference);
  if (element.tag == Tag::image || element.tag == Tag::image_part)
    add_requisite(attributes[reference], Destination::image);
  if (element.tag == Tag::script) add_requisite(attributes[reference], Destination::script);
}

bool ContentBuilder::wants_source(Tag tag, const Attributes& attributes) const {
  if (tag == Tag::title) return !page_.has_title;
  if (tag == Tag::style) return options_.requisites;
  if (tag != Tag::script) return false;
  const ScriptKind kind = script_kind(attributes);
  return kind == ScriptKind::json_ld || (kind != ScriptKind::other && options_.whole_page);
}

void ContentBuilder::add_source(Tag tag, const Attributes& attributes, std::string_view source) {
  if (tag == Tag::title) {
    page_.has_title = true;
    content_->title = collapsed(source);
  } else if (tag == Tag::style) {
    add_style_requisites(source);
  } else if (const ScriptKind kind = script_kind(attributes); kind != ScriptKind::json_ld) {
    (kind == ScriptKind::code ? scripts_ : import_maps_).push_back(source);
  } else if (!is_blank(source) && has_room(content_->json_ld, limits::json_ld)) {
    content_->json_ld.push_back(ascii::trim(source));
  }
}

void ContentBuilder::reach(const Limit& limit) {
  if (page_.limit.empty()) page_.limit = limit.words;
}

std::string_view ContentBuilder::collapsed(std::string_view value) {
  if (value.empty()) return {};
  char* const out = strings_.prepare(value.size() + collapse_slack_bytes);
  return ascii::trim(strings_.commit(collapse_white_space(value, out)));
}

std::string_view ContentBuilder::lowered(std::string_view value) {
  std::transform(value.begin(), value.end(), strings_.prepare(value.size()), ascii::to_lower);
  return strings_.commit(value.size());
}

ContentBuilder::Span ContentBuilder::start_span(size_t record) {
  const PageText::Mark here = text_.mark();
  return {static_cast<uint32_t>(record), here, here};
}

void ContentBuilder::start_anchor(const Attributes& attributes, Attribute reference) {
  end_anchor();
  page_.anchor_is_link =
      attributes.has(reference) && add_link(LinkTag::a, attributes[reference], attributes[rel]);
  page_.in_anchor = page_.anchor_is_link;
  if (!page_.in_anchor) return;
  anchors_.push_back(start_span(content_->links.size() - 1));
  Link& link = content_->links.back();
  link.cue = cue_of(attributes);
  link.label =
      attributes[attributes.has(aria_label) ? aria_label : title];  // finish() drops it if there is text.
}

void ContentBuilder::end_anchor() {
  if (std::exchange(page_.in_anchor, false)) anchors_.back().end = text_.mark();
}

void ContentBuilder::start_heading(Element element) {
  end_heading();
  if (!has_room(content_->headings, limits::headings)) return;
  headings_.push_back(start_span(content_->headings.size()));
  content_->headings.push_back({.level = element.heading_level()});
  page_.in_heading = true;
}

void ContentBuilder::end_heading() {
  if (std::exchange(page_.in_heading, false)) headings_.back().end = text_.mark();
}

bool ContentBuilder::add_link(LinkTag tag, std::string_view reference, std::string_view relation) {
  if (!has_room(content_->links, limits::links)) return false;
  Link& link = content_->links.emplace_back();
  link.url = reference;
  link.tag = tag;
  if (!relation.empty()) link.rel = collapsed(lowered(relation));
  return true;
}

void ContentBuilder::add_link_element(const Attributes& attributes) {
  add_link_requisites(attributes);
  if (is_blank(attributes[href])) return;
  // A feed can have a language too, but then it also has a type.
  if (add_link(LinkTag::link, attributes[href], attributes[rel]) && attributes.has(hreflang) &&
      ascii::has_token(attributes[rel], "alternate") &&
      (!attributes.has(type) || ascii::istarts_with(attributes[type], "text/html"))) {
    content_->links.back().cue = LinkCue::translation;
    if (options_.link_details)
      content_->link_details.languages.push_back(
          {static_cast<uint32_t>(content_->links.size() - 1), ascii::trim(attributes[hreflang])});
  }
  if (content_->canonical.empty() && ascii::has_token(attributes[rel], "canonical"))
    content_->canonical = attributes[href];
}

void ContentBuilder::add_meta(const Attributes& attributes) {
  obey_meta(attributes);
  if (!has_room(content_->meta, limits::meta)) return;
  Meta& meta = content_->meta.emplace_back(meta_record(attributes));
  meta.name = collapsed(meta.name);
  if (!meta.content) return;
  meta.content = collapsed(*meta.content);
  if (content_->description.empty() && ascii::iequals(meta.name, "description"))
    content_->description = *meta.content;
  if (content_->keywords.empty() && ascii::iequals(meta.name, "keywords")) content_->keywords = *meta.content;
}

void ContentBuilder::obey_meta(const Attributes& attributes) {
  if (page_.declared_encoding == nullptr) page_.declared_encoding = charset::declared_encoding(attributes);
  const std::string_view key = ascii::trim(attributes[Attribute::name]);
  if (ascii::iequals(key, "robots") || (!key.empty() && ascii::iequals(key, options_.agent))) {
    const RobotsDirectives directives = parse_robots_directives(attributes[content], options_.agent);
    content_->noindex |= directives.noindex;
    content_->nofollow |= directives.nofollow;
  }
  if (ascii::iequals(attributes[http_equiv], "refresh")) {
    const std::string_view target = refresh_url(attributes[content]);
    if (!is_blank(target)) add_link(LinkTag::meta, target);
  }
  if (names_open_graph_image(key) || names_open_graph_image(ascii::trim(attributes[property]))) {
    const size_t first = content_->images.size();
    add_image(attributes[content], first);
    if (content_->images.size() > first) content_->images.back().from_meta = true;
    page_.picture_sources = 0;
  }
}

}  // namespace weft::html
