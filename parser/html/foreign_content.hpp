#pragma once

#include <vector>

#include "parser/html/attributes.hpp"
#include "parser/html/limits.hpp"
#include "parser/html/tokenizer.hpp"

namespace weft::html {

enum class Namespace : uint8_t { html, svg, math };

// Whether the text inside an SVG or MathML element is left out of the page's.
constexpr bool hides_foreign_text(Tag tag) {
  return tag == Tag::script || tag == Tag::style || tag == Tag::title || tag == Tag::desc;
}

// The open elements from the outermost svg or math element inwards: the one part of the tree that decides how
// markup is tokenized (HTML Standard, "the rules for parsing tokens in foreign content").
class ForeignContent {
 public:
  bool active() const { return !open_.empty(); }
  // Whether the current element is from SVG or MathML.
  bool in_foreign_element() const { return active() && open_.back().space != Namespace::html; }
  // Whether text here follows the rules of HTML.
  bool in_html_content() const { return !active() || open_.back().holds != Holds::foreign; }
  bool hides_text() const { return active() && open_.back().hidden; }

  // Returns the namespace of the element that the tag starts.
  Namespace start(const Token& tag, const Attributes& attributes, bool self_closing);
  // Returns whether the tag closed an SVG or MathML element; if not, it is HTML's.
  bool end(const Token& tag);

  // Whether the meaning of some tag depended on elements outside this stack, and so had to be guessed.
  bool guessed() const { return guessed_; }
  // The limit that the page's foreign content has passed, or null.
  const Limit* limit() const;

 private:
  enum class Holds : uint8_t { foreign, html, math_text };

  struct Open {
    std::string_view name;
    Tag tag;
    Namespace space;
    Holds holds;
    bool hidden;
  };

  static Holds content_of(Tag tag, Namespace space, const Attributes& attributes);
  bool follows_html_rules(Tag tag) const;
  void leave_foreign_elements();
  void end_unmatched(const Token& tag);

  std::vector<Open> open_;
  size_t searched_in_vain_ = 0;
  bool guessed_ = false;
};

}  // namespace weft::html
