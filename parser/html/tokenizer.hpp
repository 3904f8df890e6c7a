#pragma once

#include "core/buffer.hpp"
#include "parser/html/attribute_reader.hpp"
#include "parser/html/elements.hpp"
#include "parser/html/markup_index.hpp"
#include "parser/html/tag_cache.hpp"

namespace weft::html {

enum class TokenKind : uint8_t { start_tag, end_tag, comment, doctype, cdata, nameless_end_tag, end };

// A piece of markup and the text before it, both as the page spells them.
struct Token {
  std::string_view text;
  std::string_view data;  // A tag's name, or what is inside any other markup.
  Element element;
  TokenKind kind = TokenKind::end;
  bool plain_tag = false;  // Its attributes hold no character reference or NUL.
};

enum class TextMode : uint8_t { rcdata, rawtext, script, plaintext };

// Says how the text inside an element with trait::raw_text is tokenized.
constexpr TextMode text_mode(Tag tag) {
  if (tag == Tag::title || tag == Tag::textarea) return TextMode::rcdata;
  if (tag == Tag::script) return TextMode::script;
  return tag == Tag::plaintext ? TextMode::plaintext : TextMode::rawtext;
}

// How Tokenizer::decode() reads a part of the page.
struct Decoding {
  bool references = true;
  bool in_attribute = false;
  std::string_view nul = "\uFFFD";  // What stands for NUL.
};

// Working memory, which one tokenizer after another can use without allocating it again.
struct TokenizerMemory {
  Buffer index;
  TagCache tags;
};

// The HTML Standard's tokenizer. It only finds where tokens begin and end; attributes are split and text is
// decoded on demand. Tokens borrow the page.
class Tokenizer {
 public:
  Tokenizer(std::string_view page, TokenizerMemory& memory)
      : page_(page), index_(index_markup(page, memory.index)), tags_(memory.tags), bracket_(index_.brackets) {
    find_plain_end();
  }

  // This many bytes can be read from the start of each source that skim() gives.
  static constexpr size_t padding_bytes = 32;

  // Takes an ordinary tag straight from the index, and scans anything else.
  Token next();

  // Like next(), but first passes over ordinary tags for as long as `passes` agrees. Appends the text that it
  // passes, and a space for each block among the tags. `passes` is given a tag's TagStart, its source from
  // after the "<" to the ">", and all of `text` as it will be with that space.
  template <typename Passes>
  [[gnu::always_inline]] Token skim(Buffer& text, Passes passes) {
    char* const start = text.prepare(page_.size() - at_ + padding_bytes);
    // Locals stay in registers, whereas the compiler would reload members after each write through `out`.
    char* out = start;
    const char* const text_start = text.data();
    const char* const page = page_.data();
    const uint32_t* bracket = bracket_;
    TagCache& tags = tags_;
    const size_t plain_end = plain_end_;
    size_t at = at_;
    const auto stop = [&](size_t stop_at) {
      text.commit(out - start);
      bracket_ = bracket;
      at_ = stop_at;
    };
    for (size_t close = 0; (close = bracket[1]) < plain_end; at = close + 1, bracket += 2) {
      const size_t open = bracket[0];
      const TagStart& tag = tags.find(page + open + 1, close - open);
      if (tag.name_size == 0) [[unlikely]]
        break;
      out = copy_padded(page + at, open - at, out);
      *out = ' ';
      static_assert(trait::block == 1);
      char* const spaced = out + (tag.element.traits & trait::block);
      if (!passes(tag, slice(open + 1, close + 1), std::string_view(text_start, spaced))) {
        stop(open);
        return take_indexed(tag);
      }
      out = spaced;
    }
    stop(at);
    return next();
  }

  // Gives the same token as next(), but by the standard's states alone, without the shortcut for ordinary
  // tags.
  Token next_by_scanning();

  // Reads the text of the element whose start tag came last, and its end tag.
  Token next_raw_text(TextMode mode, std::string_view name);

  // "<![CDATA[" starts a section in SVG and MathML, and a comment elsewhere.
  void allow_cdata(bool allowed) { cdata_allowed_ = allowed; }

  // `name` is a tag's name, as a view into the page.
  AttributeReader attributes(std::string_view name) const {
    return {page_, index_, offset(name) + name.size()};
  }
  AttributeReader attributes(const Token& tag) const { return attributes(tag.data); }

  // In these functions, `part` must be a view into the page.
  bool needs_decoding(std::string_view part) const {
    const size_t end = offset(part) + part.size();
    return index_.escapes.next(offset(part), end) != end;
  }
  void decode(std::string_view part, const Decoding& decoding, Buffer& out) const;

 private:
  // Most texts are short, and a copy of fixed size takes no branch.
  static char* copy_padded(const char* text, size_t size, char* out) {
    std::memcpy(out, text, padding_bytes);
    if (size > padding_bytes) [[unlikely]] {
      for (size_t at = padding_bytes; at < size; at += padding_bytes)
        std::memcpy(out + at, text + at, padding_bytes);
    }
    return out + size;
  }

  [[gnu::always_inline]] Token take_indexed(const TagStart& tag) {
    const size_t open = bracket_[0];
    const std::string_view text = slice(at_, open);
    at_ = bracket_[1] + 1;
    bracket_ += 2;
    return {.text = text,
            .data = {&page_[open + (tag.is_end_tag ? 2 : 1)], tag.name_size},
            .element = tag.element,
            .kind = tag.is_end_tag ? TokenKind::end_tag : TokenKind::start_tag,
            .plain_tag = true};
  }

  void find_plain_end();
  std::string_view slice(size_t begin, size_t end) const { return {page_.data() + begin, end - begin}; }
  size_t offset(std::string_view part) const { return part.data() - page_.data(); }

  size_t find_markup() const;
  Token read_markup(size_t open);
  Token read_tag(TokenKind kind, size_t name_at);
  Token read_comment(size_t data_at);
  Token read_until(std::string_view terminator, TokenKind kind, size_t data_at);
  Token finish(size_t end, Token token);

  std::string_view page_;
  MarkupIndex index_;
  TagCache& tags_;
  // Every token ends with ">", so the first "<" from at_ on is the one at *bracket_.
  const uint32_t* bracket_;
  size_t at_ = 0;
  // Between at_ and this offset no bit of index_.needs_care is set, and padding_bytes can be read from any
  // place.
  size_t plain_end_ = 0;
  bool cdata_allowed_ = false;
};

}  // namespace weft::html
