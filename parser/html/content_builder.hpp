#pragma once

#include <span>

#include "core/url_resolver.hpp"
#include "parser/charset/encoding.hpp"
#include "parser/html/arena.hpp"
#include "parser/html/attributes.hpp"
#include "parser/html/elements.hpp"
#include "parser/html/limits.hpp"
#include "parser/html/outline_builder.hpp"
#include "parser/html/page_text.hpp"
#include "parser/import_map.hpp"
#include "parser/page_parser.hpp"

namespace weft::html {

// Decides what a page's elements and text mean for its Content. Both engines feed one, so they can differ
// only in how they read markup. Until finish(), the URLs in the content are references as the page wrote
// them.
//
// The views that it is given must last as long as the content is used; keep() makes a copy that does.
class ContentBuilder {
 public:
  explicit ContentBuilder(ParseOptions options)
      : options_(std::move(options)),
        reads_every_element_(options_.requisites || options_.media || options_.link_details) {}

  void begin(Content& content);
  // With `whole`, the outline says that all of the page is main content.
  void finish(const Url& url, const QueryEncoder& encoder, bool whole);

  // The elements whose start tags the builder has a use for.
  Traits wanted() const { return reads_every_element_ ? trait::any : trait::recorded; }
  void start_element(Element element, const Attributes& attributes);
  void start_foreign_element(Element element, const Attributes& attributes);

  // The outline must be told of these elements' start and end tags, except inside SVG and MathML. A start
  // comes after any start_element() for the same tag.
  Traits outlined() const { return outline_.wanted(); }
  void start_outlined(Element element, std::string_view name, const Attributes& attributes) {
    outline_.start(element, name, attributes, std::exchange(page_.new_record, 0));
  }
  void end_outlined(Element element) { outline_.end(element); }
  // An engine may give a tag that the builder has no use for straight to this.
  OutlineBuilder& outline() { return outline_; }

  // Whether the builder has a use for the text of a title, script or style element.
  bool wants_source(Tag tag, const Attributes& attributes) const;
  void add_source(Tag tag, const Attributes& attributes, std::string_view source);

  // These are for before finish(). The builder can't read the markup of an iframe's srcdoc, so it is given
  // the content of each.
  std::span<const std::string_view> inline_frames() const { return inline_frames_; }
  std::optional<Url> declared_base(const Url& url, const QueryEncoder& encoder) const;
  void adopt_requisites(const Content& frame);

  PageText& text() { return text_; }
  std::string_view keep(std::string_view bytes) { return strings_.copy(bytes); }

  // An anchor or a heading also ends where the next begins.
  bool in_anchor() const { return page_.in_anchor; }
  bool in_heading() const { return page_.in_heading; }
  void end_anchor();
  void end_heading();
  // Reopens the last anchor. A tree holds several copies of a misnested anchor, and they make one link.
  void resume_anchor() { page_.in_anchor = page_.anchor_is_link; }

  void reach(const Limit& limit);
  std::string_view limit() const { return page_.limit; }
  // The encoding named by the first meta element that declares one, or null.
  const charset::Encoding* declared_encoding() const { return page_.declared_encoding; }

 private:
  // The part of the text that belongs to a link or heading.
  struct Span {
    uint32_t record;
    PageText::Mark begin;
    PageText::Mark end;
  };

  struct PageState {
    std::optional<std::string_view> base;
    const charset::Encoding* declared_encoding = nullptr;
    std::string_view base_url;
    std::string_view limit;
    // How many of the last images came from source elements whose img is still to come.
    size_t picture_sources = 0;
    size_t url_bytes = 0;
    uint32_t new_record = 0;  // One more than the index of the link or image that the last tag added.
    bool base_is_web = true;
    bool has_title = false;
    bool has_lang = false;
    bool in_anchor = false;
    bool anchor_is_link = false;
    bool in_heading = false;
  };

  template <typename Record>
  bool has_room(const std::vector<Record>& records, const Limit& limit) {
    if (records.size() >= limit.most) reach(limit);
    return records.size() < limit.most;
  }

  std::string_view collapsed(std::string_view value);
  std::string_view lowered(std::string_view value);
  Span start_span(size_t record);

  void start_anchor(const Attributes& attributes, Attribute href);
  void start_heading(Element element);
  bool add_link(LinkTag tag, std::string_view reference, std::string_view rel = {});
  void add_link_element(const Attributes& attributes);
  void add_meta(const Attributes& attributes);
  void obey_meta(const Attributes& attributes);

  void add_img(const Attributes& attributes);
  void add_picture_source(const Attributes& attributes);
  void add_srcsets(const Attributes& attributes, size_t first_image);
  void add_image(std::string_view reference, size_t first_image);

  void add_requisite(std::string_view reference, Destination destination, bool is_guess = false);
  void add_made_requisite(std::string_view reference, Destination destination, bool is_guess = false);
  void add_lazy_requisite(const Attributes& attributes, Destination destination);
  void add_imports(const std::vector<std::string>& specifiers, const ImportMap& map, const Url& base,
                   bool are_guesses);
  void add_link_requisites(const Attributes& attributes);
  void add_frame_requisites(const Attributes& attributes);
  void add_style_requisites(std::string_view css);
  void add_script_requisites(const Url& base);
  void add_media(MediaTag tag, const Attributes& attributes);

  void add_ids(Element element, const Attributes& attributes);
  void note_written_references(const Url& base);
  void renumber_link_notes();

  void resolve_urls(const Url& url, const QueryEncoder& encoder);
  void drop_unresolved();
  std::string_view resolve(std::string_view reference, size_t base_bytes);

  ParseOptions options_;
  bool reads_every_element_;
  Content* content_ = nullptr;
  PageState page_;
  PageText text_;
  Arena strings_;
  OutlineBuilder outline_{text_, strings_};
  std::vector<uint32_t> link_numbers_;
  std::vector<uint32_t> image_numbers_;
  std::vector<Span> anchors_;
  std::vector<Span> headings_;
  std::vector<std::string_view> scripts_;
  std::vector<std::string_view> import_maps_;
  std::vector<std::string_view> inline_frames_;
  UrlResolver resolver_;
  Buffer url_;
};

}  // namespace weft::html
