#include "parser/css.hpp"

#include <unicode/unistr.h>

#include <optional>

#include "core/ascii.hpp"

namespace weft {
namespace {

bool is_name_byte(char c) { return ascii::is_alnum(c) || c == '-' || c == '_' || (c & 0x80) != 0; }
bool is_newline(char c) { return c == '\n' || c == '\r' || c == '\f'; }
bool is_quote(char c) { return c == '"' || c == '\''; }

// A partial CSS tokenizer (CSS Syntax 4.3): just enough to tell a URL from a comment or an ordinary string.
class Scanner {
 public:
  explicit Scanner(std::string_view css) : rest_(css) {}

  std::vector<CssReference> scan() && {
    while (!rest_.empty()) {
      if (rest_.starts_with("/*")) {
        skip_past("*/", 2);
      } else if (is_quote(rest_.front())) {
        on_string(take_string());
      } else if (is_name_byte(rest_.front()) || rest_.front() == '\\') {
        on_name(take_name());
      } else {
        on_punctuation(take());
      }
    }
    return std::move(references_);
  }

 private:
  void on_string(std::optional<std::string> text) {
    if (at_import_ || image_set_depth_ == 1) found(std::move(text));
    at_import_ = false;
  }

  void on_name(const std::string& name) {
    if (name == "url" && rest_.starts_with('(')) {
      take();
      found(take_url());
    } else if ((name == "image-set" || name == "-webkit-image-set") && rest_.starts_with('(')) {
      take();
      image_set_depth_ = 1;
    }
    at_import_ = false;
  }

  void on_punctuation(char c) {
    if (c == '@') {
      const std::string rule = take_name();
      at_import_ = rule == "import";
      in_namespace_ = rule == "namespace";
      in_font_face_ = rule == "font-face";
    } else if (c == ';' || c == '{' || c == '}') {
      at_import_ = in_namespace_ = false;
      in_font_face_ &= c != '}';
      image_set_depth_ = 0;
    } else if (image_set_depth_ > 0 && (c == '(' || c == ')')) {
      image_set_depth_ += c == '(' ? 1 : -1;
    }
  }

  void found(std::optional<std::string> reference) {
    if (!reference || reference->empty() || in_namespace_) return;
    const Destination use = at_import_      ? Destination::style
                            : in_font_face_ ? Destination::other
                                            : Destination::image;
    references_.push_back({std::move(*reference), use});
  }

  char take() {
    const char c = rest_.front();
    rest_.remove_prefix(c == '\r' && rest_.starts_with("\r\n") ? 2 : 1);
    return c;
  }

  void skip_spaces() {
    while (!rest_.empty() && ascii::is_space(rest_.front())) take();
  }

  void skip_past(std::string_view end, size_t from = 0) {
    const size_t at = rest_.find(end, from);
    rest_.remove_prefix(at == std::string_view::npos ? rest_.size() : at + end.size());
  }

  // Moves one character to `out`, decoding it if it is a backslash escape.
  void take_into(std::string& out) {
    const char c = take();
    if (c != '\\') return out.push_back(c);
    if (rest_.empty()) return;
    if (ascii::hex_value(rest_.front()) < 0) {
      if (const char escaped = take(); !is_newline(escaped)) out += escaped;
      return;
    }
    UChar32 code = 0;
    for (int digits = 0; digits < 6 && !rest_.empty() && ascii::hex_value(rest_.front()) >= 0; ++digits)
      code = code * 16 + ascii::hex_value(take());
    if (!rest_.empty() && ascii::is_space(rest_.front())) take();
    icu::UnicodeString(code == 0 || code > 0x10FFFF ? 0xFFFD : code).toUTF8String(out);
  }

  std::string take_name() {
    std::string name;
    while (!rest_.empty() && (is_name_byte(rest_.front()) || rest_.front() == '\\')) take_into(name);
    return ascii::lowered(name);
  }

  // Reads a quoted string. Returns nothing if the line ends before the closing quote.
  std::optional<std::string> take_string() {
    const char quote = take();
    std::string text;
    while (!rest_.empty() && rest_.front() != quote && !is_newline(rest_.front())) take_into(text);
    if (!rest_.empty() && take() != quote) return std::nullopt;
    return text;
  }

  // Reads from just after "url(" to just after its ")".
  std::optional<std::string> take_url() {
    skip_spaces();
    const auto ends_bare_url = [](char c) {
      return c == ')' || c == '(' || is_quote(c) || ascii::is_space(c);
    };
    std::optional<std::string> url = "";
    if (!rest_.empty() && is_quote(rest_.front())) {
      url = take_string();
    } else {
      while (!rest_.empty() && !ends_bare_url(rest_.front())) take_into(*url);
    }
    skip_spaces();
    if (!rest_.empty() && rest_.front() != ')') url.reset();
    skip_past(")");
    return url;
  }

  std::string_view rest_;
  std::vector<CssReference> references_;
  bool in_font_face_ = false;
  bool at_import_ = false;
  bool in_namespace_ = false;
  int image_set_depth_ = 0;
};

}  // namespace

std::vector<CssReference> css_references(std::string_view css) { return Scanner(css).scan(); }

}  // namespace weft
