#include "parser/html/fast_engine.hpp"

#include "parser/html/foreign_content.hpp"
#include "parser/html/tokenizer.hpp"

namespace weft::html {
namespace {

constexpr Decoding any_text;
constexpr Decoding body_text{.nul = ""};
constexpr Decoding attribute_value{.in_attribute = true};
constexpr Decoding literal{.references = false};

// The traits that make a start tag, or an end tag, of interest.
struct Watched {
  Traits start = 0;
  Traits end = 0;
};

class Reading {
 public:
  Reading(std::string_view page, bool xhtml, TokenizerMemory& memory, OutlineTagCache& outline_tags,
          Buffer& scratch, ContentBuilder& builder)
      : tokenizer_(page, memory),
        outline_tags_(outline_tags),
        builder_(builder),
        text_(builder.text()),
        scratch_(scratch),
        xhtml_(xhtml) {}

  // Most tags only separate words or shape the outline. They are dealt with while skimming, without a token.
  void run() {
    while (!stopped_) {
      const Watched watched = watch();
      const Token token = skim(watched);
      if (!token.text.empty())
        tokenizer_.decode(token.text, foreign_.in_html_content() ? body_text : any_text, text_.raw());
      if (token.element.is(trait::block)) text_.raw().push_back(' ');
      if (token.kind == TokenKind::start_tag) {
        if (token.element.is(watched.start | builder_.outlined())) start_tag(token);
      } else if (token.kind == TokenKind::end_tag) {
        if (token.element.is(watched.end | builder_.outlined())) end_tag(token);
      } else if (token.kind == TokenKind::cdata) {
        tokenizer_.decode(token.data, literal, text_.raw());
      } else if (token.kind == TokenKind::end) {
        break;
      }
    }
    if (hidden_from_) text_.truncate(*hidden_from_);
  }

  std::string_view need_for_tree() const {
    if (has_frameset_) return "a frameset";
    return foreign_.guessed() ? "misnested SVG or MathML" : "";
  }

 private:
  // The tags that matter to more than the outline.
  Watched watch() const {
    Traits both = 0;
    if (builder_.in_anchor()) both |= trait::table_part;
    if (builder_.in_heading()) both |= trait::table_part | trait::block;
    if (foreign_.active() || open_templates_ > 0) both |= trait::any;
    return {.start = static_cast<Traits>(both | builder_.wanted() | trait::raw_text | trait::structural),
            .end = static_cast<Traits>(both | trait::end_matters)};
  }

  Token skim(Watched watched) {
    OutlineBuilder& outline = builder_.outline();
    const auto passes = [&](const TagStart& tag, std::string_view source, std::string_view text) {
      const Element element = tag.element;
      if (element.is(tag.is_end_tag ? watched.end : watched.start)) return false;
      if (!element.is(outline.wanted())) return true;
      if (tag.is_end_tag) return outline.end_innermost(element, text);
      const OutlineTag* known = outline_tags_.find(source);
      return outline.start_if_it_fits(known != nullptr ? *known : learn(tag, source), text);
    };
    return tokenizer_.skim(text_.raw(), passes);
  }

  [[gnu::noinline]] const OutlineTag& learn(const TagStart& tag, std::string_view source) {
    const std::string_view name = source.substr(0, tag.name_size);
    tokenizer_.attributes(name).read_into(attributes_);
    return outline_tags_.add(source, tag.element, name, attributes_);
  }

  void start_tag(const Token& tag) {
    const Element element = tag.element;
    tokenizer_.attributes(tag).read_into(attributes_);
    if (!tag.plain_tag)
      attributes_.transform([&](std::string_view value) { return decoded(value, attribute_value); });

    if (foreign_.active() || element.is(trait::structural)) [[unlikely]] {
      if (!start_structure(tag)) return;
    }
    if (open_templates_ == 0) {
      follow_start(element);
      if (element.is(builder_.wanted()) && (element.tag != Tag::frame || has_frameset_))
        builder_.start_element(element, attributes_);
      if (is_outlined(element)) builder_.start_outlined(element, tag.data, attributes_);
    }
    if (element.is(trait::raw_text) && !(xhtml_ && tokenizer_.attributes(tag).self_closing()))
      read_raw_text(tag);
  }

  bool is_outlined(Element element) const { return element.is(builder_.outlined()) && !foreign_.active(); }

  // Returns whether the tag starts an HTML element.
  bool start_structure(const Token& tag) {
    const bool self_closing = tokenizer_.attributes(tag).self_closing();
    const bool is_html = foreign_.start(tag, attributes_, self_closing) == Namespace::html;
    if (is_html) {
      // A shadow root is shown, unless it is inside a template that is not.
      if (tag.element.tag == Tag::template_ && (open_templates_ > 0 || !is_shadow_root(attributes_)))
        ++open_templates_;
      if (tag.element.tag == Tag::frameset) has_frameset_ = true;
    } else if (open_templates_ == 0) {
      builder_.start_foreign_element(tag.element, attributes_);
      if (tag.element.tag == Tag::a) tables_in_anchor_ = 0;
      if (tag.element.tag == Tag::a && self_closing) builder_.end_anchor();
    }
    structure_changed();
    if (foreign_.active() && !foreign_root_ && open_templates_ == 0 && builder_.outlined() != 0) {
      foreign_root_ = tag.element;
      builder_.start_outlined(tag.element, tag.data, attributes_);
    }
    return is_html;
  }

  void end_tag(const Token& tag) {
    if (foreign_.active() || open_templates_ > 0) [[unlikely]] {
      const bool is_html = !foreign_.active() || !foreign_.end(tag);
      if (is_html && tag.element.tag == Tag::template_ && open_templates_ > 0) --open_templates_;
      structure_changed();
      if (open_templates_ > 0) return;
      if (!is_html) return follow_end(tag.element);
    }
    follow_end(tag.element);
    if (is_outlined(tag.element)) builder_.end_outlined(tag.element);
  }

  // Hidden text is gathered like any other, which spares the main loop a branch, and dropped where it ends.
  void structure_changed() {
    const bool hidden = open_templates_ > 0 || foreign_.hides_text();
    if (hidden && !hidden_from_) hidden_from_ = text_.raw().size();
    if (hidden_from_) text_.truncate(*hidden_from_);
    if (!hidden) hidden_from_.reset();
    if (foreign_root_ && !foreign_.active()) builder_.end_outlined(*std::exchange(foreign_root_, {}));
    tokenizer_.allow_cdata(foreign_.in_foreign_element());
    if (const Limit* limit = foreign_.limit()) {
      builder_.reach(*limit);
      stopped_ = true;
    }
  }

  // An unclosed anchor ends with the table cell around it, and an unclosed heading with the block around it.
  void follow_start(Element element) {
    if (element.tag == Tag::a) {
      tables_in_anchor_ = 0;
    } else if (element.is_heading()) {
      blocks_in_heading_ = 0;
    } else if (element.tag == Tag::table) {
      ++tables_in_anchor_;
      ++blocks_in_heading_;
    } else if (element.is(trait::table_part)) {
      leave_cell();
    } else if (element.is(trait::block) &&
               !element.is(trait::empty | trait::optional_end | trait::raw_text)) {
      ++blocks_in_heading_;
    }
  }

  void follow_end(Element element) {
    if (element.tag == Tag::a) return builder_.end_anchor();
    if (element.is_heading()) return builder_.end_heading();
    if (element.is(trait::table_part)) leave_cell();
    if (element.tag == Tag::table && tables_in_anchor_ > 0) --tables_in_anchor_;
    if (!element.is(trait::block) || element.is(trait::empty) || element.tag == Tag::p) return;
    if (blocks_in_heading_ == 0) return builder_.end_heading();
    if (!element.is(trait::optional_end)) --blocks_in_heading_;
  }

  void leave_cell() {
    if (tables_in_anchor_ == 0) builder_.end_anchor();
    if (blocks_in_heading_ == 0) builder_.end_heading();
  }

  void read_raw_text(const Token& start) {
    const Tag tag = start.element.tag;
    const TextMode mode = text_mode(tag);
    const std::string_view source = tokenizer_.next_raw_text(mode, start.data).text;
    const Decoding decoding{.references = mode == TextMode::rcdata};
    if (open_templates_ > 0) return;
    if (start.element.is(trait::block)) {
      tokenizer_.decode(source, decoding, text_.raw());
      text_.raw().push_back(' ');
      if (is_outlined(start.element)) builder_.end_outlined(start.element);
    } else if (builder_.wants_source(tag, attributes_)) {
      builder_.add_source(tag, attributes_, decoded(source, decoding));
    }
  }

  std::string_view decoded(std::string_view part, const Decoding& decoding) {
    if (!tokenizer_.needs_decoding(part)) return part;
    scratch_.clear();
    tokenizer_.decode(part, decoding, scratch_);
    return builder_.keep(scratch_.view());
  }

  Tokenizer tokenizer_;
  OutlineTagCache& outline_tags_;
  ContentBuilder& builder_;
  PageText& text_;
  Buffer& scratch_;
  Attributes attributes_;
  ForeignContent foreign_;
  std::optional<Element> foreign_root_;  // The svg or math element that is open in the outline.
  std::optional<size_t> hidden_from_;
  size_t open_templates_ = 0;
  size_t tables_in_anchor_ = 0;
  size_t blocks_in_heading_ = 0;
  bool xhtml_;
  bool has_frameset_ = false;
  bool stopped_ = false;
};

}  // namespace

std::string_view FastEngine::read(std::string_view page, bool xhtml, ContentBuilder& builder) {
  Reading reading(page, xhtml, memory_, outline_tags_, scratch_, builder);
  reading.run();
  return reading.need_for_tree();
}

}  // namespace weft::html
