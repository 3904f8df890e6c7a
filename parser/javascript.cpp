#include "parser/javascript.hpp"

#include <array>

#include "core/ascii.hpp"

namespace weft {
namespace {

// A partial JavaScript tokenizer: just enough to tell code from comments, strings, templates and regular
// expressions.
class ScriptScanner {
 public:
  explicit ScriptScanner(std::string_view script)
      : rest_(script), is_by_vite_(script.find("__vite__mapDeps") != npos) {}

  ScriptReferences scan() && {
    while (!rest_.empty()) {
      const char c = rest_.front();
      if (ascii::is_space(c)) {
        take(1);
      } else if (rest_.starts_with("//")) {
        take(rest_.find_first_of("\r\n"));
      } else if (rest_.starts_with("/*")) {
        take(std::min(rest_.find("*/", 2), rest_.size()) + 2);
      } else {
        note(take_token(c));
      }
    }
    return std::move(found_);
  }

 private:
  // In a pattern, this stands for any string literal.
  static constexpr std::string_view any_string = "\"";

  static bool is_word_byte(char c) { return ascii::is_alnum(c) || c == '_' || c == '$' || (c & 0x80) != 0; }
  static bool is_string(std::string_view token) {
    return token.size() >= 2 && token.front() == token.back() &&
           (token.front() == '"' || token.front() == '\'' || token.front() == '`');
  }

  static std::string_view text_in(std::string_view literal) { return literal.substr(1, literal.size() - 2); }

  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_token(char first) {
    if (is_word_byte(first)) return take(std::ranges::find_if_not(rest_, is_word_byte) - rest_.begin());
    if (first == '"' || first == '\'' || (first == '/' && expects_value())) return take_literal(first);
    if (first == '`') return take_template_part();
    if (first == '{') braces_.push_back(false);
    if (first == '}' && !braces_.empty()) {
      const bool resumes_template = braces_.back();
      braces_.pop_back();
      if (resumes_template) return take_template_part();
    }
    return take(1);
  }

  // A string or a regular expression. One that is not closed ends with its line.
  std::string_view take_literal(char quote) {
    bool in_class = false;
    size_t at = 1;
    for (; at < rest_.size() && rest_[at] != '\n' && (rest_[at] != quote || in_class); ++at) {
      if (quote == '/' && (rest_[at] == '[' || rest_[at] == ']')) in_class = rest_[at] == '[';
      if (rest_[at] == '\\') at += rest_.substr(at + 1).starts_with("\r\n") ? 2 : 1;
    }
    return take(at + 1);
  }

  // Reads to the template's end, or to the start of its next substitution.
  std::string_view take_template_part() {
    size_t at = 1;
    for (; at < rest_.size() && rest_[at] != '`'; at += rest_[at] == '\\' ? 2 : 1) {
      if (rest_.substr(at).starts_with("${")) {
        braces_.push_back(true);
        return take(at + 2);
      }
    }
    return take(at + 1);
  }

  // Whether a slash here starts a regular expression. Only a parser could be sure after a closing bracket,
  // where it nearly always divides.
  bool expects_value() const {
    const std::string_view last = recent(0);
    if (last.empty()) return true;
    if (is_word_byte(last.front()))
      return ascii::has_token("return typeof case else in of void throw yield await do", last);
    if (last.size() > 1) return last.ends_with("${");
    return last != ")" && last != "]" && !follows({"+", "+"}) && !follows({"-", "-"});
  }

  std::string_view recent(size_t back) const { return recent_[(count_ - 1 - back) % recent_.size()]; }

  // Whether the latest tokens are these, and don't name a property.
  bool follows(std::initializer_list<std::string_view> pattern) const {
    size_t back = pattern.size();
    for (const std::string_view wanted : pattern) {
      const std::string_view token = recent(--back);
      if (wanted == any_string ? !is_string(token) : token != wanted) return false;
    }
    return recent(pattern.size()) != "." || recent(pattern.size() + 1) == ".";
  }

  void note(std::string_view token) {
    recent_[count_++ % recent_.size()] = token;
    if (follows({"import", any_string}) || (follows({"from", any_string}) && token.front() != '`')) {
      add(found_.imports, token);
    } else if ((token == ")" || token == ",") && follows({"import", "(", any_string, token})) {
      add(found_.lazy_imports, recent(1));
    } else if (token == "url" && follows({"URL", "(", any_string, ",", "import", ".", "meta", ".", "url"})) {
      add(found_.assets, recent(6));
    } else if ((token == ")" || token == ",") && is_string(recent(1)) &&
               (in_import_scripts_ && recent(2) != "+")) {
      add(found_.assets, recent(1));
    } else if (is_by_vite_ && is_string(token) && text_in(token).ends_with(".css")) {
      add_vite_style(token);
    } else if (is_string(recent(1)) && token != "+" && recent(2) != "+" && names_code(recent(1))) {
      add(found_.mentions, recent(1));
    }
    if (token == "(" || token == ")") in_import_scripts_ = token == "(" && recent(1) == "importScripts";
  }

  // Unless it starts with a dot, the name is relative to a root that only the running script knows. But the
  // file lies in the bundle's own folder.
  void add_vite_style(std::string_view literal) {
    const std::string_view name = text_in(literal);
    if (name.find('/') != npos)
      found_.assets.emplace_back(name.starts_with('.') ? name : name.substr(name.rfind('/') + 1));
  }

  static bool names_code(std::string_view literal) {
    const std::string_view text = text_in(literal);
    if (!text.starts_with('/') && !text.starts_with("\\/") && !text.starts_with("http")) return false;
    const std::string_view path = text.substr(0, text.find('?'));
    return (path.ends_with(".js") || path.ends_with(".mjs") || path.ends_with(".css")) &&
           text.find_first_of(" *{<") == npos;
  }

  // A reference to a folder is only a base for others. Of escapes, only the one that JSON encoders add is
  // read.
  static void add(std::vector<std::string>& references, std::string_view literal) {
    std::string text(text_in(literal));
    if (text.empty() || text.ends_with('/') || text.ends_with('.')) return;
    for (size_t at = text.find('\\'); at != npos; at = text.find('\\', at + 1)) {
      if (text[at + 1] != '/') return;
    }
    std::erase(text, '\\');
    references.push_back(std::move(text));
  }

  std::string_view rest_;
  const bool is_by_vite_;
  std::array<std::string_view, 16> recent_;  // A ring of the latest tokens.
  size_t count_ = 0;
  bool in_import_scripts_ = false;
  std::vector<bool> braces_;  // For each open brace, whether it began a substitution in a template.
  ScriptReferences found_;
};

}  // namespace

ScriptReferences script_references(std::string_view script) { return ScriptScanner(script).scan(); }

}  // namespace weft
