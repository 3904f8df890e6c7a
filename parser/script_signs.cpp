#include "parser/script_signs.hpp"

#include <optional>

#include "core/hash.hpp"
#include "core/route.hpp"
#include "parser/html/tokenizer.hpp"

namespace weft {
namespace {

// Sizes of text leave white space out.
constexpr size_t most_text_bytes_of_blank_page = 50;

constexpr size_t most_placeholder_bytes = 40;

size_t visible_bytes(std::string_view text) {
  return text.size() - std::ranges::count_if(text, ascii::is_space);
}

bool is_executable(std::string_view type) {
  const std::string lower = ascii::lowered(ascii::trim(type));
  return lower.empty() || lower == "module" || lower.ends_with("script");
}

bool writes_to_page(std::string_view script) {
  return ascii::contains_any(
      script, {"document.write", "innerHTML", "innerText", "textContent", "insertAdjacent", ".append",
               "attachShadow", "fetch(", "XMLHttpRequest", "location.replace", "location.assign",
               "location.href =", "location.href=", "location =", "location="});
}

bool is_placeholder(std::string_view text) {
  text = ascii::trim(text);
  return text.empty() || text == "..." || text == "…" || text.starts_with("{{") ||
         (text.size() <= most_placeholder_bytes &&
          (ascii::istarts_with(text, "loading") || ascii::istarts_with(text, "please wait")));
}

// Whether an id or a class is one that sites give to the element that a script fills.
bool names_mount_point(std::string names) {
  std::ranges::replace_if(
      names, [](char c) { return !ascii::is_alnum(c); }, ' ');
  const auto words = {"app",    "root",  "next",    "nuxt",     "gatsby", "svelte",  "mount",
                      "outlet", "main",  "content", "view",     "list",   "results", "products",
                      "items",  "posts", "feed",    "comments", "reviews"};
  return std::ranges::any_of(words, [&](const char* word) { return ascii::has_token(names, word); });
}

class SignScan {
 public:
  SignScan(std::string_view page, html::TokenizerMemory& memory) : tokenizer_(page, memory) {}

  ScriptSigns run() {
    for (html::Token opened;;) {
      const html::Token token = tokenizer_.next();
      if (inert_depth_ == 0) count_text(visible_bytes(token.text));
      if (token.kind == html::TokenKind::end) return conclude();
      if (token.kind == html::TokenKind::comment) continue;
      if (token.kind == html::TokenKind::start_tag) start(token);
      if (token.kind == html::TokenKind::end_tag) end(token, opened);
      opened = token;
    }
  }

 private:
  using Attribute = html::Attribute;

  static bool is_inert(const html::Token& tag) {
    return tag.element.tag == html::Tag::template_ || ascii::iequals(tag.data, "noscript");
  }

  static bool is_margin(const html::Token& tag) {
    return ascii::iequals(tag.data, "footer") || ascii::iequals(tag.data, "nav") ||
           ascii::iequals(tag.data, "aside");
  }

  void count_text(size_t bytes) {
    text_bytes_ += bytes;
    if (bytes_after_empty_id_ && margin_depth_ == 0) *bytes_after_empty_id_ += bytes;
  }

  const html::Attributes& attributes_of(const html::Token& tag) {
    tokenizer_.attributes(tag).read_into(attributes_);
    return attributes_;
  }

  void start(const html::Token& tag) {
    if (tag.element.is(html::trait::raw_text)) {
      const std::string_view text = tokenizer_.next_raw_text(html::text_mode(tag.element.tag), tag.data).text;
      if (tag.element.tag == html::Tag::script) note_script(attributes_of(tag), text);
    } else if (is_inert(tag)) {
      ++inert_depth_;
    } else if (is_margin(tag)) {
      ++margin_depth_;
    } else if (tag.element.tag == html::Tag::a && !has_gap_) {
      const std::string_view href = attributes_of(tag)[Attribute::href];
      has_gap_ = href.starts_with('#') && !route_in(href).empty();
    }
  }

  void end(const html::Token& tag, const html::Token& opened) {
    if (is_inert(tag)) inert_depth_ -= inert_depth_ > 0 ? 1 : 0;
    if (is_margin(tag)) margin_depth_ -= margin_depth_ > 0 ? 1 : 0;
    if (inert_depth_ == 0 && opened.kind == html::TokenKind::start_tag && opened.data == tag.data &&
        is_placeholder(tag.text))
      note_empty_element(opened, visible_bytes(tag.text) > 0);
  }

  void note_script(const html::Attributes& attributes, std::string_view source) {
    if (!is_executable(attributes[Attribute::type])) return;
    has_scripts_ = true;
    if (std::string_view file = attributes[Attribute::src]; !file.empty()) {
      file = ascii::take_field(file, '?');
      files_ = hash64(file.substr(file.rfind('/') + 1), files_);
    } else {
      has_gap_ = has_gap_ || writes_to_page(source);
      sources_ = hash64(source, sources_);
    }
  }

  void note_empty_element(const html::Token& tag, bool has_placeholder) {
    if (!tag.element.is(html::trait::block | html::trait::unknown)) return;
    const bool is_component = tag.element.is(html::trait::unknown) && tag.data.find('-') != npos;
    if (!is_component && !ascii::has_token("div main article section ul ol table tbody p", tag.data)) return;
    const html::Attributes& attributes = attributes_of(tag);
    const std::string names =
        ascii::lowered(attributes[Attribute::id]) + ' ' + ascii::lowered(attributes[Attribute::class_]);
    // The results of a search stay empty until a visitor asks for some.
    if (attributes.has(Attribute::hidden) || ascii::contains_any(names, {"hidden", "search"}) ||
        attributes[Attribute::style].find("none") != npos)
      return;
    if (attributes.has(Attribute::id)) bytes_after_empty_id_ = 0;
    has_gap_ = has_gap_ || is_component || ascii::has_token("main article", tag.data) ||
               names_mount_point(names) || (has_placeholder && names != " ");
  }

  ScriptSigns conclude() const {
    using Kind = ScriptSigns::Kind;
    if (!has_scripts_) return {};
    // Any empty element with an id may be for a script to fill, unless the content comes after it.
    const bool has_gap = has_gap_ || bytes_after_empty_id_.value_or(SIZE_MAX) <= most_text_bytes_of_shell;
    const Kind kind = text_bytes_ <= (has_gap ? most_text_bytes_of_shell / 2 : most_text_bytes_of_blank_page)
                          ? Kind::shell
                      : has_gap || text_bytes_ <= most_text_bytes_of_shell ? Kind::gap
                                                                           : Kind::scripts;
    // Inline scripts often hold a page's own data, so they only count if there are no others.
    return {kind, files_ != 0 ? files_ : sources_};
  }

  html::Tokenizer tokenizer_;
  html::Attributes attributes_;
  size_t inert_depth_ = 0;
  size_t margin_depth_ = 0;
  size_t text_bytes_ = 0;
  bool has_scripts_ = false;
  bool has_gap_ = false;
  std::optional<size_t> bytes_after_empty_id_;  // The text outside the margins since the last such element.
  uint64_t files_ = 0;
  uint64_t sources_ = 0;
};

}  // namespace

ScriptSignReader::ScriptSignReader() : memory_(std::make_unique<html::TokenizerMemory>()) {}
ScriptSignReader::~ScriptSignReader() = default;

ScriptSigns ScriptSignReader::read(std::string_view page) { return SignScan(page, *memory_).run(); }

}  // namespace weft
